"""A hook line that makes no copy of git's list of refs must not cost later commands their input."""

import sys

import pytest

from tests import recipes
from tests.histories import quiet_start
from tests.reports import LOGIC
from tests.repos import Repo, run

PLAIN_LINE = "jitguard hook pre-push --stop-status 42 || [ $? -ne 42 ]\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can refill a pipe")
pytestmark = pytest.mark.usefixtures("jitguard_on_the_path")


@linux_only
def test_lfs_uploads_after_it_and_the_gate_holds(repo, tmp_path):
    remote = Repo.create(tmp_path / "remote", "--bare")
    quiet_start(repo)
    repo.git("remote", "add", "origin", remote.path.as_uri())
    repo.git("push", "origin", "main")
    recipes.call(repo, "git-lfs", "install", "--skip-repo")
    repo.write({".git/info/attributes": "*.bin filter=lfs -text\n"})
    repo.commit({"film.bin": "frames"})
    repo.git("checkout", "-qb", "other")
    repo.commit({"pool.py": LOGIC})
    repo.git("checkout", "-q", "main")
    recipes.call(repo, "husky")
    repo.write({".husky/pre-push": PLAIN_LINE + recipes.LFS, ".jitguard.toml": 'fail-at = "high"'})
    repo.jitguard("score", "HEAD")
    repo.git("push", "origin", "main")
    assert [path.read_text() for path in remote.path.glob("lfs/objects/*/*/*")] == ["frames"]
    stopped = repo.try_git("push", "origin", "other")
    assert stopped.returncode == 1
    assert "stopped by fail-at" in stopped.stderr


@linux_only
@pytest.mark.parametrize("count", [0, 1, 20_000])
def test_a_list_of_any_length_is_left_whole(repo, count):
    head = repo.commit({"README.md": "words\n"})
    refs = "".join(f"(delete) {'0' * 40} refs/tags/v{n} {head}\n" for n in range(count))
    assert run(["sh", "-ec", f"{PLAIN_LINE}cat"], repo.path, input=refs).stdout == refs
    assert run(["sh", "-ec", PLAIN_LINE], repo.path, input=refs).returncode == 0  # and no hang


def test_where_it_cannot_be_put_back_it_is_left_for_lfs(repo):
    head = repo.commit({"README.md": "words\n"})
    refs = f"refs/heads/main {head} refs/heads/main {'0' * 40}\n"
    repo.git("config", "core.hooksPath", ".husky/_")
    without_proc = (
        "from jitguard import __main__; from jitguard.hooks import pushed_refs; "
        "pushed_refs._PIPE = 'absent'; __main__.main()"
    )
    hook = ["sh", "-c", 'python -c "$0" hook pre-push >&2; cat', without_proc]
    repo.write({".husky/pre-push": PLAIN_LINE})
    assert "nothing to score" in run(hook, repo.path, input=refs).stderr
    repo.write({".husky/pre-push": PLAIN_LINE + recipes.LFS})
    result = run(hook, repo.path, input=refs)
    assert result.stdout == refs
    assert "not scored: Git LFS needs" in result.stderr


@pytest.mark.parametrize(
    ("script", "is_noticed"),
    [
        (recipes.LFS + PLAIN_LINE, True),
        (recipes.LFS + recipes.PRE_PUSH, True),
        (recipes.PRE_PUSH + recipes.LFS, False),
        (recipes.PRE_PUSH.replace("\n", f"\n{recipes.LFS}", 1), False),
        (f"# {recipes.LFS}{PLAIN_LINE}", False),
    ],
)
def test_an_empty_list_is_silent_unless_lfs_took_it(repo, script, is_noticed):
    repo.git("config", "core.hooksPath", ".husky/_")
    repo.write({".husky/pre-push": script})
    result = repo.jitguard("hook", "pre-push", input="")
    assert result.returncode == 0
    assert ("not scored: Git LFS has taken" in result.stderr) == is_noticed
