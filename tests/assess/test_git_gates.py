"""A gate must not pass on what it did not see, however it is asked."""

import itertools

import pytest

import jitguard
from jitguard.assess.gate import Gate
from jitguard.settings import Settings
from tests.findings.shop import BUGGY, FIXED, with_fix
from tests.findings.test_merges import GIT

TEST = "def test_no_address():\n    with raises(ValueError):\n        ship(Parcel(), carrier)\n"
OTHER_TEST = "def test_total():\n    assert total([1], None) == 1\n\n\n"
RATES = [f"def lookup_rate_{n}(zone):\n    return RATES[zone] + {n}\n\n\n" for n in range(30)]
WITH_THE_FIX = {
    "tests/test_shop.py": OTHER_TEST + TEST,
    "rates.py": "RATES = {}\n" + "".join(RATES),
    "bill.py": "from rates import lookup_rate_29\n",
}
# Each rule, with the file that breaks it and that file's new text.
HARMS = [
    ("undoes-fix", "shop.py", BUGGY),
    ("drops-test", "tests/test_shop.py", OTHER_TEST),
    ("still-referenced", "rates.py", "RATES = {}\n"),
]
OBSTACLES = {
    "none": "",
    "a null byte": "# \0\n",
    "markers": "<<<<<<< ours\nx = 1\n=======\nx = 2\n>>>>>>> theirs\n",
    "many lines": "x = 1\n" * 20_001,
    "many bytes": f"# {'x' * (4 << 20)}\n",
}


def status_of(repo, rule, *revisions, **options):
    with jitguard.open(repo.path) as opened:
        report = opened.score(*revisions, **options)
    gate = Gate(Settings(fail_on=(rule,)), report.changes)
    return 1 if gate.is_reached else 2 if gate.why_unanswered(report.skipped) else 0


def statuses_of_the_branch(repo, rule, base, scopes):
    ways = [{}, {"squash": True}, {"first_parent": True}]
    return {
        status_of(repo, rule, revision, paths=paths, **way)
        for revision, way in [("HEAD", {}), *((f"{base}..HEAD", way) for way in ways)]
        for paths in scopes
    }


@pytest.mark.parametrize(("harm", "obstacle"), list(itertools.product(HARMS, OBSTACLES)))
def test_what_stops_a_gate_passes_it_in_no_way_of_asking(repo, harm, obstacle):
    rule, path, text = harm
    base = with_fix(repo, others=WITH_THE_FIX)
    repo.write({path: text + OBSTACLES[obstacle]})
    # Paths only leave changes out, so what fails with them fails without them too.
    scopes = [[], [path]] if obstacle == "none" else [[path]]
    statuses = {status_of(repo, rule, worktree=True, paths=paths) for paths in scopes}
    repo.git("add", "-A")
    statuses |= {status_of(repo, rule, paths=paths) for paths in scopes}
    repo.commit({}, "Tidy")
    statuses |= statuses_of_the_branch(repo, rule, base, scopes)
    assert statuses == {1} if obstacle == "none" else 0 not in statuses


@pytest.mark.parametrize("branches", [["a"], ["a", "b"]])
@pytest.mark.parametrize("fix_is_on", ["the trunk", "a branch"])
def test_a_merge_that_loses_a_fix_passes_in_no_way_of_asking(repo, branches, fix_is_on):
    repo.commit({"shop.py": BUGGY})
    repo.write({".git/info/attributes": "* merge=ours\n"})
    for name in [*branches, "trunk"]:
        repo.git("checkout", "-qb", name, "main")
        base = repo.commit({f"{name}.py": "x = 1\n"})
        if name == ("trunk" if fix_is_on == "the trunk" else branches[-1]):
            base = repo.commit({"shop.py": FIXED}, "Fix a crash")
    repo.git("merge", "-q", "--no-commit", *branches)
    repo.write({"shop.py": BUGGY})
    statuses = {status_of(repo, "undoes-fix", worktree=True)}
    repo.git("add", "-A")
    statuses.add(status_of(repo, "undoes-fix"))
    repo.commit({}, "Merge")
    scopes = [[]] if fix_is_on == "the trunk" else [["shop.py"]]
    statuses |= statuses_of_the_branch(repo, "undoes-fix", base, scopes)
    assert statuses == {1} if GIT >= (2, 38) else 0 not in statuses


def test_a_file_that_moves_among_vendored_ones_is_still_looked_for(repo):
    with_fix(repo, others=WITH_THE_FIX)
    (repo.path / "vendor").mkdir()
    repo.git("mv", "rates.py", "vendor")
    assert status_of(repo, "still-referenced") == 1


def test_files_without_code_trip_no_gate(repo):
    binaries = ["logo.png", "weights.onnx", "tool", "tests/data/sample.bin", "font.xyz"]
    repo.commit(dict.fromkeys(binaries, b"\0\1") | {"uv.lock": "a\n"})
    big = {"rows.csv": "1,2\n" * (2 << 20), "uv.lock": "b\n" * (3 << 20)}
    repo.stage(dict.fromkeys(binaries, b"\0\2") | big)
    gates = "--fail-at", "high", "--fail-on", "undoes-fix,drops-test,still-referenced"
    [change] = repo.json("score", *gates)["changes"]
    assert {"score", "undoes-fix"} <= set(change["checked"])


@pytest.mark.parametrize("gate", ['fail-on = "undoes-fix"', 'fail-at = "high"'])
def test_a_command_gives_2_and_a_hook_the_same_line(repo, gate):
    with_fix(repo, others={".jitguard.toml": gate})
    repo.stage({"shop.py": BUGGY + "# \0\n"})
    command, hook = repo.jitguard("score"), repo.jitguard("hook", "pre-commit")
    assert (command.returncode, hook.returncode) == (2, 0)
    [line] = command.stderr.splitlines()
    assert line.startswith("jitguard: no answer for " + gate.replace('"', ""))
    assert "shop.py: binary" in line
    assert line in hook.stderr


def test_an_unfinished_rule_that_is_not_gated_stops_nothing(repo):
    with_fix(repo)
    repo.stage({"shop.py": BUGGY + "# \0\n"})
    assert status_of(repo, "watched-path") == 0


def test_the_work_tree_gets_no_all_clear_with_conflict_markers(repo):
    with_fix(repo)
    repo.write({"shop.py": FIXED + OBSTACLES["markers"]})
    with jitguard.open(repo.path) as opened:
        [change] = opened.score(worktree=True).changes
    assert change.unread == ["the lines of shop.py: a conflict is not resolved yet"]
    assert change.checked == ["watched-path"]


def test_a_shallow_clone_that_lacks_the_fix_does_not_pass(repo, tmp_path):
    with_fix(repo)
    repo.commit({"other.py": "a = 1\n"})
    repo.commit({"shop.py": BUGGY})
    shallow = repo.clone(tmp_path / "shallow", "--depth=2")
    result = shallow.jitguard("score", "HEAD", "--fail-on", "undoes-fix")
    assert result.returncode == 2
    assert "history is partial" in result.stderr
