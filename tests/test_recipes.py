"""What the docs tell people to copy, run by the real tools."""

import os
import re
import shlex

import pytest
import yaml

from tests import recipes
from tests.histories import quiet_start
from tests.reports import LOGIC
from tests.repos import Repo, run

pytestmark = pytest.mark.usefixtures("jitguard_on_the_path")
SKIP = {"SKIP": "jitguard,jitguard-push"}


@pytest.fixture
def risky(repo):
    quiet_start(repo)
    repo.stage({"pool.py": LOGIC, ".jitguard.toml": 'fail-at = "high"\n'})
    assert repo.jitguard("score").returncode == 1  # and the hooks now find the history read
    return repo


@pytest.fixture
def remote(tmp_path):
    return Repo.create(tmp_path / "remote", "--bare")


@pytest.fixture
def project(repo, remote):
    """With a gate, a subfolder and Git LFS, and no hooks yet."""
    quiet_start(repo)
    repo.git("remote", "add", "origin", remote.path.as_uri())
    repo.git("push", "-qu", "origin", "main")
    repo.commit({".jitguard.toml": 'fail-at = "high"\n', "web/README.md": "words\n"})
    recipes.call(repo, "git-lfs", "install", "--skip-repo")
    repo.write({".gitattributes": "*.bin filter=lfs -text\n"})
    return repo


def uploads(remote):
    return sorted(path.read_text() for path in remote.path.glob("lfs/objects/*/*/*"))


def verdict(result):
    """Whether git went ahead, and what jitguard said about the change."""
    said = re.findall(
        r"nothing to score|pool\.py:1|stopped by fail-at", result.stdout + result.stderr
    )
    return result.returncode == 0, set(said)


PASSED = (True, {"nothing to score"})
STOPPED = (False, {"pool.py:1", "stopped by fail-at"})


@pytest.mark.parametrize(
    ("set_up", "is_linked"),
    [
        (recipes.native, True),
        (recipes.husky, False),
        (recipes.husky, True),
        (recipes.husky_with_lfs_first, False),
        (recipes.lefthook, False),
        (recipes.lefthook_with_root, False),
        (recipes.lefthook_with_root, True),
        (recipes.simple_git_hooks, False),
        (recipes.another_language, False),
        (recipes.pre_commit, False),
        (recipes.prek, False),
        (recipes.prek_workspace, False),
        (recipes.prek_workspace, True),
    ],
)
def test_each_recipe_gates_and_lfs_still_uploads(project, remote, tmp_path, set_up, is_linked):
    set_up(project)
    project.stage({})
    project.git("commit", "-qnm", "Add hooks")
    project.git("push", "-q", "--no-verify", "origin", "HEAD")
    if is_linked:
        project.git("worktree", "add", "-qb", "topic", tmp_path / "tree")
        project = Repo(tmp_path / "tree")
        if set_up is recipes.husky:  # its generated files are not tracked
            recipes.call(project, "husky")
    web = Repo(project.path / "web")

    web.stage({"film.bin": "frames", "README.md": "more words\n"})
    assert verdict(web.try_git("commit", "-m", "Add a film")) == PASSED
    assert verdict(web.try_git("push", "origin", "HEAD")) == PASSED
    assert uploads(remote) == ["frames"]

    web.stage({"pool.py": LOGIC})
    assert verdict(web.try_git("commit", "-m", "Add a pool")) == STOPPED
    assert verdict(web.try_git("commit", "-am", "Add a pool")) == STOPPED
    web.git("commit", "-m", "Add a pool", env=SKIP)
    assert verdict(web.try_git("push", "origin", "HEAD")) == STOPPED
    web.git("branch", "other")
    web.git("reset", "-q", "--hard", "HEAD~")
    assert verdict(web.try_git("push", "origin", "other")) == STOPPED


@pytest.mark.parametrize(
    ("set_up", "advice"),
    [
        (recipes.husky, "Follow 'husky'"),
        (recipes.lefthook, "Follow 'lefthook'"),
        (recipes.simple_git_hooks, "Follow 'simple-git-hooks'"),
        (recipes.pre_commit, "'jitguard-push' to pre-commit's"),
        (recipes.prek, "'jitguard-push' to prek's"),
    ],
)
def test_install_names_the_recipe_of_each_manager(repo, set_up, advice):
    set_up(repo)
    if repo.try_git("config", "prek.managedHook").stdout:
        pytest.skip("from git 2.54 on, prek uses git's settings and owns no hook file")
    result = repo.jitguard("install", "--hook", "pre-push")
    assert result.returncode == 2
    assert advice in result.stderr


def test_the_lines_stop_a_script_that_would_go_on(risky):
    committing = run(["sh", "-c", f"{recipes.PRE_COMMIT}true"], risky.path)
    old, new = risky.git("rev-parse", "HEAD"), risky.commit({})
    update = f"refs/heads/main {new} refs/heads/main {old}\n"
    pushing = run(["sh", "-c", f"{recipes.PRE_PUSH}true"], risky.path, input=update)
    assert verdict(committing) == verdict(pushing) == STOPPED


@pytest.mark.posix
@pytest.mark.parametrize("is_installed", [False, True])
def test_a_missing_or_broken_jitguard_stops_nothing_and_takes_no_input(tmp_path, is_installed):
    if is_installed:
        (tmp_path / "jitguard").write_text("#!/bin/sh\necho jitguard broke >&2\nexit 1\n")
        (tmp_path / "jitguard").chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.defpath}"}
    for lines in recipes.LINES.values():
        result = run(["/bin/sh", "-ec", f"{lines}cat"], tmp_path, path, input="refs\n")
        assert (result.returncode, result.stdout) == (0, "refs\n")
        assert "jitguard" in result.stderr


@pytest.mark.posix
@pytest.mark.parametrize("evaluate", [": | eval {}", ": | (eval {})"])
def test_the_gitlab_job_gates_by_the_target_branchs_settings(risky, tmp_path, evaluate):
    """Both ways in which gitlab-runner's shells/bash.go runs a job. The first is its default."""
    job = yaml.safe_load(recipes.blocks("pull-requests.md", "yaml")[-1])["jitguard"]
    lines = evaluate.format(shlex.quote("\n".join(job["script"])))
    script = f"set -o pipefail -o errexit\n{lines}\nexit 0\n"

    # With rules of its own, it could start a pipeline that lacks the project's tests.
    assert job.keys().isdisjoint({"rules", "only", "allow_failure"})

    def status(target, tag=""):
        variables = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": target, "TMPDIR": str(tmp_path)}
        variables |= {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_TAG": tag}
        variables["CI_PROJECT_DIR"] = str(risky.path)
        return run(["bash"], risky.path, variables, input=script).returncode

    risky.git("remote", "add", "origin", risky.path.as_uri())
    risky.git("switch", "-qc", "topic")
    risky.commit({".jitguard.toml": 'ignore = "*.py"\n', ".gitattributes": "* -diff\n"})
    risky.git("switch", "-q", "main")
    risky.commit({".jitguard.toml": 'fail-at = "high"\n'})
    risky.git("switch", "-q", "topic")
    assert status("main") == status("") == 1
    assert status("", tag="v1") == 0
    assert "high risk" in (risky.path / job["artifacts"]["paths"][0]).read_text()
    risky.git("switch", "-qc", "broken", "main")
    risky.commit({".jitguard.toml": "fail-at = \n"})
    risky.git("switch", "-q", "topic")
    assert status("broken") == 2
    risky.commit(dict.fromkeys(("pool.py", ".jitguard.toml", ".gitattributes")))
    assert status("main") == 0
