import pytest

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.git.revisions import expand


def error_for(repo, revision):
    with pytest.raises(JitguardError) as error:
        expand(Repository(repo.path), [revision])
    return str(error.value).removeprefix("unknown revision ")


@pytest.mark.parametrize(
    ("revision", "error"),
    [
        ("main..HEAD", "'main' in 'main..HEAD'; did you mean 'master'?"),
        ("origin/main...", "'origin/main' in 'origin/main...'; did you mean 'origin/master'?"),
        ("main~1", "'main~1'; did you mean 'master~1'?"),
        ("mastr", "'mastr'; did you mean 'master'?"),
        ("topic", "'topic'; did you mean 'origin/topic'?"),
        ("HEAD~5..HEAD", "'HEAD~5' in 'HEAD~5..HEAD'; HEAD has only 1 commit before it"),
        ("HEAD..nope", "'nope' in 'HEAD..nope'"),
        ("HEAD^2", "'HEAD^2'"),
    ],
)
def test_the_unknown_part_is_named_with_what_was_meant(repo, revision, error):
    repo.commit({})
    repo.commit({})
    repo.git("branch", "-m", "master")
    for branch in ("master", "topic"):
        repo.git("update-ref", f"refs/remotes/origin/{branch}", "HEAD")
    assert error_for(repo, revision) == error


def test_before_the_first_commit(repo):
    assert error_for(repo, "HEAD") == "'HEAD'; there are no commits yet"
