"""A change that grows, by unrelated edits or by more harm, keeps each finding of every rule."""

import random

import pytest

from jitguard.findings.rules import RULES
from tests.findings.shop import filler, findings

STEPS_AT_ONCE = 3
WORDS = ["size", "port", "speed", "depth", "width", "count", "level"]
SETTINGS = 'watch = ["deploy/*"]\nmute = ["!missing-partner"]\n'
TEST = "\n\ndef test_bad_{0}():\n    assert raises(set_{0}, CONFIG, -1)\n"
PLAIN_TEST = "def test_plain():\n    assert set_size(CONFIG, 1)\n"
CACHE = "    if key in warm_cache:\n        return warm_cache[key]\n"
LOOK_UP = "def look_up(key):\n{}    row = table.fetch(key)\n    return decode(row)\n"


def guard(word):
    return f"    if {word} < 0:\n        raise ValueError({word})\n"


def setter(word, check=""):
    head = f"def set_{word}(config, {word}):\n    old = config.{word}\n"
    return f"{head}{check}    config.{word} = {word}\n    return note_{word}(old)\n"


def project(repo):
    """Its files, after a history that gives each rule something to find."""
    files = {f"{word}.py": setter(word) for word in WORDS} | {
        ".jitguard.toml": SETTINGS,
        "deploy/run.sh": "start\n",
        "legacy.py": filler(160, "legacy"),
        "table.py": LOOK_UP.format(""),
        "units.py": "def to_metres(feet):\n    return feet * 0.3\n",
        "main.py": "from units import to_metres\n\nprint(to_metres(3))\n",
        "tests/test_config.py": PLAIN_TEST,
        "notes.py": "step_0 = 0\n",
    }
    repo.commit(files, "Start")

    def commit(edits, message):
        files.update(edits)
        return repo.commit(edits, message)

    for word in WORDS:
        tests = files["tests/test_config.py"] + TEST.format(word)
        fixed = {f"{word}.py": setter(word, guard(word)), "tests/test_config.py": tests}
        commit(fixed, f"Fix a crash on a bad {word}")
    cached = commit({"table.py": LOOK_UP.format(CACHE)}, "Add a cache")
    commit({"table.py": LOOK_UP.format("")}, f"Revert the cache\n\nThis reverts commit {cached}.")
    for n in range(1, 11):
        commit({"schema.py": f"version = {n}\n", "client.py": f"speaks = {n}\n"}, "Raise it")
    for n in range(1, 5):
        step = f"step_{n} = prepare_stage_{n}(settings_{n})\n"
        commit({"notes.py": files["notes.py"] + step * 3}, f"Add step {n}")
    commit({"later.py": "done = True\n"}, "Finish")
    return files


def steps():
    """Each is a path, and what it does to the file's text."""

    def replacing(old, new):
        return lambda text: text.replace(old, new)

    def becoming(new):
        return lambda _: new

    for word in WORDS:
        head, unrelated = f"    old = config.{word}\n", "    metrics.tick(CALLS)\n"
        yield f"{word}.py", replacing(guard(word), "")
        yield f"{word}.py", replacing(head, head + unrelated)
        yield f"{word}.py", lambda text, word=word: text + filler(30, f"list_{word}")
    for word in WORDS[:4]:
        yield "tests/test_config.py", replacing(TEST.format(word), "")
    yield "table.py", becoming(LOOK_UP.format(CACHE))
    yield "units.py", replacing("to_metres", "in_metres")
    yield "deploy/run.sh", becoming("stop\n")
    yield "schema.py", becoming("version = 99\n")
    yield "notes.py", becoming("step_0 = 0\n")
    yield "legacy.py", becoming(None)
    yield (
        "parse.py",
        becoming("def parse(text):\n    if not text:\n        raise ValueError(text)\n"),
    )


@pytest.mark.parametrize("seed", range(2))
def test_no_further_edit_takes_a_finding_away(repo, seed):
    files, order = project(repo), list(steps())
    random.Random(seed).shuffle(order)
    told, rules = set(), set()
    for start in range(0, len(order), STEPS_AT_ONCE):
        paths = [path for path, _ in order[start : start + STEPS_AT_ONCE]]
        for path, edit in order[start : start + STEPS_AT_ONCE]:
            files[path] = edit(files.get(path))
        found = findings(repo, {path: files[path] for path in paths})
        rules.update(finding.rule for finding in found)
        now = {(f.path, commit) for f in found for commit in f.commits or [f.rule]}
        assert told <= now, paths
        told = now
    assert rules == {rule.name for rule in RULES}
