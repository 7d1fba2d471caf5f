import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from jitguard.assess.selection import MOST_PATHS
from jitguard.hooks.advise import MOST_COMMITS
from tests.histories import quiet_start
from tests.repos import Repo, run
from tests.scoring import logic

RISKY = {"src/pool.c": logic(200, "pool")}
NOTHING = "nothing to score: only docs, tests, data, comments or layout changed"
HARMLESS = {"README.md": "words\n"}
BARE_PATH = {"PATH": str(Path(shutil.which("git")).parent)}  # as a GUI client has it


@pytest.fixture
def remote(tmp_path):
    return Repo.create(tmp_path / "remote", "--bare")


@pytest.fixture
def hooked(repo, remote):
    quiet_start(repo)
    repo.commit({"a.c": logic(2)}, "Start")
    repo.git("remote", "add", "origin", remote.path)
    repo.git("push", "-q", "origin", "main")
    assert repo.jitguard("install", "--hook", "pre-commit", "--hook", "pre-push").returncode == 0
    return repo


def commit(repo, files, *options, **more):
    repo.stage(files)
    return repo.try_git("commit", "-qm", "Change", *options, **more)


def unseen(repo, files, message="Change"):
    repo.stage(files)
    repo.git("commit", "-qnm", message, "--allow-empty")


def test_a_low_change_gets_one_line(repo):
    repo.commit({"a.c": "int a = 1;\n"})
    repo.jitguard("install")
    low = commit(repo, {"a.c": "int a = 2;\n"})
    assert low.returncode == 0
    assert re.fullmatch(
        r"jitguard: no finding from [a-z, -]+ \(risk rank \d+ of 100\)\n", low.stderr
    )
    assert "undoes-fix" in low.stderr and "watched-path" not in low.stderr


def test_a_harmless_change_gets_one_line_and_a_risky_one_the_table(hooked):
    low = commit(hooked, HARMLESS, env=BARE_PATH)
    assert (low.returncode, low.stderr) == (0, f"jitguard: {NOTHING}\n")
    risky = commit(hooked, RISKY, env=BARE_PATH)
    assert risky.returncode == 0
    assert re.search(r"staged +(high|elevated) .*\+202 -0", risky.stderr)
    assert "src/pool.c:1" in risky.stderr
    assert "202 lines added; usually 1." in risky.stderr
    assert "REXP" not in risky.stderr


def test_commit_dash_a_and_a_path_score_what_they_commit(hooked):
    hooked.stage({"other.c": logic(50, "other")})
    hooked.write({"a.c": logic(2) + logic(200, "pool")})
    assert "+202 -0" in hooked.try_git("commit", "-qm", "Change", "a.c").stderr
    hooked.write({"a.c": logic(2) + logic(200, "pool") + logic(100, "more")})
    assert "+154 -0" in hooked.try_git("commit", "-qam", "Change").stderr


def test_the_author_that_git_gives_a_hook_counts(hooked):
    hooked.stage(RISKY)
    [change] = hooked.json("score", env={"GIT_AUTHOR_EMAIL": "bo@example.org"})["changes"]
    assert change["metrics"]["exp"] == 0


def test_in_a_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", tmp_path / "tree")
    assert "+202 -0" in commit(Repo(tmp_path / "tree"), RISKY).stderr


def test_fail_at_stops_and_skip_goes_ahead(hooked):
    hooked.write({".jitguard.toml": 'fail-at = "elevated"'})
    stopped = commit(hooked, RISKY)
    assert stopped.returncode == 1
    assert "SKIP=jitguard" in stopped.stderr
    skip = {"SKIP": "lint,jitguard"}
    assert commit(hooked, {}, env=skip).stderr == ""
    assert hooked.try_git("push", "-q", "origin", "main").returncode == 1
    assert hooked.try_git("push", "-q", "origin", "main", env=skip).returncode == 0


def test_partial_history_never_stops_a_commit(hooked, tmp_path):
    unseen(hooked, {".jitguard.toml": 'fail-at = "elevated"'})
    clone = hooked.clone(tmp_path / "clone", "--depth=54")
    clone.jitguard("install")
    result = commit(clone, RISKY)
    assert result.returncode == 0
    assert "history is partial" in result.stderr
    assert "fail-at stops nothing" in result.stderr


def test_show_at_silences_lower_levels(hooked):
    unseen(hooked, {".jitguard.toml": 'show-at = "elevated"'})
    assert commit(hooked, HARMLESS | {"go.sum": "x\n"}).stderr == ""
    assert "src/pool.c" in commit(hooked, RISKY).stderr
    unread = commit(hooked, {"big.c": "x\n" * 3_000_000, "big.png": b"\0" * 6_000_000})
    assert unread.stderr == "jitguard: Left out the lines of big.c: over 4 MiB.\n"


@pytest.mark.parametrize("setting", ["nonsense = 1", 'model = "absent"'])
def test_its_own_failure_is_one_line_and_lets_the_commit_through(hooked, setting):
    result = commit(hooked, RISKY | {".jitguard.toml": f'fail-at = "elevated"\n{setting}'})
    assert (result.returncode, result.stderr.count("\n")) == (0, 1)
    assert result.stderr.startswith("jitguard: not scored: ")


@pytest.mark.parametrize("python", ["/no/such/python", shutil.which("false")])
def test_a_removed_or_broken_python_lets_the_commit_through(hooked, python):
    script = hooked.path / ".git" / "hooks" / "pre-commit"
    script.write_text(re.sub("\npython=.*", f"\npython={python}", script.read_text()))
    assert commit(hooked, RISKY).returncode == 0


def test_a_stuck_run_gives_up_and_suggests_a_command_that_runs(hooked):
    hooked.stage(RISKY | {".jitguard.toml": 'fail-at = "elevated"'})
    os.mkfifo(hooked.path / ".git" / "shallow")  # reading it waits for ever
    real_limit = {"PYTHONPATH": ""}
    result = hooked.jitguard("hook", "pre-commit", env={"PRE_COMMIT": "1"} | real_limit)
    assert (result.returncode, result.stderr.count("\n")) == (0, 1)
    assert "would take over 3 s" in result.stderr
    (hooked.path / ".git" / "shallow").unlink()
    suggestion = result.stderr.rpartition(": ")[2]
    assert "Rank" in run(["/bin/sh", "-c", suggestion], hooked.path, BARE_PATH).stdout


def test_the_repositorys_own_modules_are_not_imported(hooked):
    trap = "open('sprung', 'w')\n"
    result = commit(hooked, {"jitguard/__init__.py": trap, "click.py": trap})
    assert "not scored" not in result.stderr
    assert not (hooked.path / "sprung").exists()


def test_a_hook_loads_nothing_heavy(hooked):
    result = commit(hooked, RISKY, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "onnxruntime" in result.stderr
    heavy = "torch|pydriller|pandas|matplotlib|sklearn|tree_sitter|jitguard_train|jitguard.classes"
    assert not re.search(rf"\| +({heavy}|click)", result.stderr)


def test_a_reword_is_silent(hooked):
    assert hooked.try_git("commit", "-q", "--amend", "-m", "Reworded").stderr == ""


def test_a_push_scores_each_new_commit_once(hooked):
    unseen(hooked, RISKY, "Add a pool")
    unseen(hooked, HARMLESS)
    hooked.git("tag", "-am", "Release", "v1")
    result = hooked.try_git("push", "-q", "origin", "main", "main:other", "v1")
    assert "1 of 2 commits" in result.stderr
    assert result.stderr.count("Add a pool") == 1
    for nothing_new in (["main"], [":other"], ["main:third"]):
        assert hooked.try_git("push", "-q", "origin", *nothing_new).stderr == ""


def test_a_push_leaves_out_what_others_pushed(hooked, remote, tmp_path):
    hooked.git("push", "-q", "origin", "main:topic")
    other = remote.clone(tmp_path / "other")
    other.commit(RISKY)
    other.git("push", "-q")
    unseen(hooked, HARMLESS)
    hooked.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    assert NOTHING in hooked.try_git("push", "-q", "origin", "main:topic").stderr


def test_a_forced_push_to_a_url_over_an_unknown_commit(hooked, remote, tmp_path):
    other = remote.clone(tmp_path / "other")
    other.commit(RISKY)
    other.git("push", "-q")
    unseen(hooked, HARMLESS)
    assert NOTHING in hooked.try_git("push", "-qf", remote.path, "main").stderr


def test_a_long_push_is_capped(hooked):
    for _ in range(MOST_COMMITS + 2):
        unseen(hooked, {})
    assert (
        f"only the newest {MOST_COMMITS}" in hooked.try_git("push", "-q", "origin", "main").stderr
    )


def test_a_gate_looks_at_all_of_a_long_push(hooked):
    hooked.write({".jitguard.toml": 'fail-at = "high"', ".git/info/exclude": ".jitguard.toml"})
    unseen(hooked, RISKY, "Add a pool")
    for _ in range(MOST_COMMITS + 2):
        unseen(hooked, {})
    result = hooked.try_git("push", "-q", "origin", "main")
    assert (result.returncode, "Add a pool" in result.stderr) == (1, True)
    assert "only the newest" not in result.stderr


def test_a_change_of_too_many_files_is_skipped_and_the_rest_of_its_push_is_scored(hooked):
    blob = hooked.git("rev-parse", "HEAD:a.c")
    entries = "".join(f"100644 {blob}\tmany/{n}.c\n" for n in range(MOST_PATHS + 1))
    unseen(hooked, RISKY)
    hooked.git("update-index", "--index-info", input=entries)
    result = hooked.try_git("commit", "-qm", "Import")
    assert (result.returncode, result.stderr.count("\n")) == (0, 1)
    assert "skipped the staged change: over 20,000 files" in result.stderr
    pushed = hooked.try_git("push", "-q", "origin", "main").stderr
    assert f"skipped {hooked.git('rev-parse', 'HEAD')[:7]}: over 20,000 files" in pushed
    assert "src/pool.c:1" in pushed


@pytest.fixture
def framework(repo, remote):
    """The published hook definitions, run by pre-commit with the jitguard that is installed."""
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    for hook in hooks:
        hook.update(language="system", entry=f"{sys.executable} -m {hook['entry']}")
    config = json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})
    quiet_start(repo)
    repo.commit({".pre-commit-config.yaml": config, "a.c": logic(2)})
    repo.git("remote", "add", "origin", remote.path)
    pre_commit(repo, "install", "-t", "pre-commit", "-t", "pre-push")
    return repo


def pre_commit(repo, *args):
    return run([sys.executable, "-m", "pre_commit", *args], repo.path).stdout


def test_through_pre_commit(framework):
    assert commit(framework, RISKY).stderr.count("src/pool.c:1") == 1
    assert "2 of 50 commits" in framework.try_git("push", "origin", "main").stdout  # with the root
    assert NOTHING in commit(framework, HARMLESS).stderr
    assert NOTHING in commit(framework, dict.fromkeys(HARMLESS)).stderr
    assert NOTHING in framework.try_git("push", "origin", "main").stdout
    assert "nothing was scored" in pre_commit(framework, "run", "--all-files")
    assert "1 of 3" in pre_commit(framework, "run", "--from-ref", "HEAD~3", "--to-ref", "HEAD")
