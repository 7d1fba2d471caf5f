from types import SimpleNamespace

import numpy as np
import pytest

from jitguard.assess import reasons
from jitguard.features.hunks import COLUMN
from tests.repos import DAY, START
from tests.scoring import assess_staged, assessor_of, logic


@pytest.fixture
def prediction(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{START + 100 * DAY} +0000")
    for number in range(3):
        repo.commit({"pool.c": f"int limit = {number};\n"}, "Fix a crash", "Bo <bo@example.org>")
    repo.stage({"pool.c": "int limit = 2;\n" + logic(30) + 'log("if for while"); // if\n'})
    assessor = assessor_of(repo)
    return assessor.predictor.predict(assessor.reader.staged())


def reasons_of_a_model_that_minds(prediction, column, weight):
    def run(rows, words, bags):
        risks = np.exp(weight * np.log1p(rows[:, COLUMN[column]]))
        return 0.5, risks

    prediction = prediction._replace(risks=run(prediction.features.rows, None, None)[1])
    return reasons.reasons_for(SimpleNamespace(run_hunks=run), prediction, 0, [], [])


def test_a_reason_is_true_and_is_what_moved_the_score(prediction):
    found = reasons_of_a_model_that_minds(prediction, "file_fixes_year", 1)
    assert found == ["file fixed 3 times in the past year"]


def test_a_true_fact_that_lowers_the_score_is_no_reason(prediction):
    assert reasons_of_a_model_that_minds(prediction, "file_fixes_year", -1) == []


@pytest.mark.parametrize(("column", "weight"), [("file_own_commits", -1), ("new_lines", 1)])
def test_no_reason_describes_the_author_or_restates_the_diff(prediction, column, weight):
    assert reasons_of_a_model_that_minds(prediction, column, weight) == []


POOL = """def take(pool):
    slot = pool.slots.pop()
    pool.used.append(slot)
    return slot


def release(pool, slot):
    {guard}
    pool.used.remove(slot)
    pool.slots.append(slot)
    {last}
"""


def pool(guard="pass", last="pass"):
    return {"pool.py": POOL.format(guard=guard, last=last)}


def test_reasons_say_first_what_the_diff_cannot(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{START + 30 * DAY} +0000")
    for number in range(3):
        repo.commit(pool(last=f"log({number})") | {"tests/test_pool.py": f"check({number})\n"})
    guard, wake = (
        "if slot not in pool.used: raise Twice(slot)",
        "pool.waiting.notify(len(pool.slots))",
    )
    repo.commit(pool(last=wake), "Fix a hang")
    fix = repo.commit(pool(guard, wake), "Fix a double free")
    beside = pool(guard, wake)["pool.py"].replace("used.remove", "used.discard")
    [place] = assess_staged(repo, {"pool.py": beside}).places
    assert place.reasons == [
        f'`release` was fixed twice in the past year, last by {fix[:7]} "Fix a double free"',
        "tests that usually change with this: tests/test_pool.py",
    ]
    change = assess_staged(repo, pool(guard.replace("not in pool.used", "in pool.idle"), wake))
    assert fix in str([change.findings, change.at_stake])
    assert change.places[0].reasons[0] == "`release` was fixed twice in the past year"
    elsewhere = {"pool.py": pool(guard, wake)["pool.py"].replace("pop()", "pop(0)")}
    [place] = assess_staged(repo, elsewhere | {"tests/test_pool.py": "check(9)\n"}).places
    assert not any("release" in each or "tests" in each or "from" in each for each in place.reasons)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"shop/__init__.py": ""}, "marks its folder as a package"),
        ({"pool.c": None, "slots.c": logic(3)}, "gives the file another name"),
        ({"empty.py": None}, "deletes an empty file"),
    ],
)
def test_a_change_without_lines_says_what_it_does(repo, files, reason):
    repo.commit({"pool.c": logic(3), "empty.py": ""})
    assert assess_staged(repo, files).places[0].reasons == [reason]
