import pytest

from jitguard.git.repository import Repository
from jitguard.labels.culprits import blamed_hashes
from jitguard_train.culprits import named_culprits

A, B = "0a1b2c3d4e5f", "9f8e7d6c5b4a"


@pytest.mark.parametrize(
    "body",
    [
        f'Fixes: {A} ("pool: revert {B}")',
        f"This reverts commit {A}.",
        f"Regression in {A}.",
        f"It is a regression from commit\n{A}, sorry.",
        f"The bug was introduced in 2.4 by commit {A}.",
        f"Broken by https://github.com/a/b/commit/{A}",
        f'Commit {A} ("pool: add resizing") broke the count.',
        f"Bisected to {A.upper()}.",
        f"Broken in {A}.\n\n(cherry picked from commit {B})",
    ],
)
def test_blames(body):
    assert blamed_hashes(f"Keep the lock\n\n{body}") == [A]


@pytest.mark.parametrize(
    "body",
    [
        f"(cherry picked from commit {A})",
        f"See {A} for the reason.",
        f"The same was fixed in {A}.",
        f"Like commit {A}, but for AIX.",
        f"This does not revert {A}.",
        f"Backport of {A}.",
        f"Fixes: https://example.org/results/{A}",
    ],
)
def test_a_neutral_mention_blames_nobody(body):
    assert blamed_hashes(f"Fix the lock\n\n{body}") == []


def test_introduced_in_blames_only_in_a_fix():
    assert blamed_hashes(f"Fix the count\n\nIntroduced in {A}.") == [A]
    assert blamed_hashes(f"Remove an old option\n\nIntroduced in {A}.") == []


def test_a_list_is_blamed_whole():
    assert blamed_hashes(f"Keep the lock\n\nRegression in {A} and {B}.") == [A, B]


def test_reverting_a_revert_blames_nobody():
    assert blamed_hashes(f'Revert "Revert "Cache""\n\nThis reverts commit {A}.') == []


def test_a_culprit_must_be_an_ancestor(repo):
    first = repo.commit({"a.c": "a\n"})
    repo.git("checkout", "-qb", "side")
    aside = repo.commit({"b.c": "b\n"})
    repo.git("checkout", "-q", "main")
    fix = repo.commit({"a.c": "c\n"}, f"Mend\n\nFixes: {first[:8]}\nFixes: {aside}\nFixes: {A}")
    repo.git("merge", "-q", "side", "-m", "Merge")
    assert named_culprits(Repository(repo.path)) == {fix: [first]}
