"""What newer versions of git keep elsewhere."""

import pytest

import jitguard
from tests.findings.shop import BUGGY, with_fix
from tests.repos import GIT, Repo


@pytest.mark.skipif(GIT < (2, 45), reason="this git has no reftable")
def test_a_revert_is_known_in_a_reftable_repository(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--ref-format=reftable")
    repo.git("revert", "--no-commit", with_fix(repo))
    with jitguard.open(repo.path) as opened:
        assert opened.score().changes[0].findings == []


@pytest.mark.skipif(GIT < (2, 54), reason="this git has no hooks in its settings")
@pytest.mark.parametrize("name", ["plain", "With.odd=signs"])
def test_no_hook_of_the_settings_is_started(repo, tmp_path, name):
    with_fix(repo)
    bare = repo.clone(tmp_path / "bare", "--bare")
    repo.git("config", "--global", f"hook.{name}.event", "post-index-change")
    repo.git("config", "--global", f"hook.{name}.command", f"touch {tmp_path.as_posix()}/ran")
    repo.write({"shop.py": BUGGY})
    assert jitguard.open(repo.path).score(worktree=True).changes[0].findings
    assert jitguard.open(bare.path).score("HEAD").changes
    assert not (tmp_path / "ran").exists()
    repo.git("add", "-A")
    assert (tmp_path / "ran").exists()
