import math
import random

import pytest

from jitguard.budget import Budget
from jitguard.git.repository import Repository
from jitguard.history import update
from jitguard.history.past import History
from jitguard.settings import Settings
from tests.histories import generate
from tests.repos import Repo
from tests.scoring import answers, logic


def read(repo, seconds=math.inf):
    """The history behind HEAD, and how many commits had to be read from git for it."""
    repository, seen = Repository(repo.path), []

    def track(items, job, total=None):
        for item in items:
            seen.append(item)
            yield item

    return History(repository, Settings(), [repository.head], Budget(seconds, track)), len(seen)


def ancestors(history, commit):
    bounds = history.ancestry(commit)
    runs = zip(bounds[::2], bounds[1::2], strict=True)
    return {history.index.commit_id(position) for run in runs for position in range(*run)}


def test_only_new_commits_are_read(repo, tmp_path):
    for number in range(5):
        repo.commit({"a.c": f"{number}\n"})
    assert read(repo)[1] == 5
    assert read(repo)[1] == 0
    repo.git("commit", "-q", "--amend", "-m", "Amended")
    assert read(repo)[1] == 1
    repo.git("checkout", "-qb", "topic", "HEAD~2")
    repo.commit({"b.c": "1\n"})
    assert read(repo)[1] == 1
    repo.git("rebase", "-q", "main")
    assert read(repo)[1] == 1
    repo.git("worktree", "add", "-q", tmp_path / "tree", "main")
    assert read(Repo(tmp_path / "tree"))[1] == 0


def test_pruned_commits_in_the_index_do_no_harm(repo):
    repo.commit({"a.c": "1\n"})
    repo.commit({"a.c": "2\n"})
    read(repo)
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    commit = repo.commit({"a.c": "3\n"})
    assert answers(repo, [commit])[commit][0].nuc == 1


def test_a_deepened_clone_reads_the_rest_and_is_exact(repo, tmp_path):
    commits = [repo.commit({"a.c": logic(number + 1)}) for number in range(9)]
    clone = repo.clone(tmp_path / "clone", "--depth=4")
    history, count = read(clone)
    assert (count, history.is_complete(commits[-1])) == (3, False)
    assert answers(clone, commits[-1:])[commits[-1]][0].nuc == 2
    clone.git("fetch", "-q", "--unshallow")
    history, count = read(clone)
    assert (count, history.is_complete(commits[-1])) == (6, True)
    assert answers(clone, commits) == answers(repo, commits)


def test_a_depth_that_ends_at_the_root_is_complete(repo, tmp_path):
    commits = [repo.commit({"a.c": f"{number}\n"}) for number in range(3)]
    assert read(repo.clone(tmp_path / "clone", "--depth=3"))[0].is_complete(commits[-1])


@pytest.mark.parametrize("seed", range(6))
def test_reading_that_is_cut_short_keeps_its_progress(repo, seed):
    commits = generate(repo, 400 + seed, length=40)
    repository, rng = Repository(repo.path), random.Random(seed)

    def impatient(items, job, total=None):
        for count, item in enumerate(items):
            if count >= rng.randint(2, 6):
                raise update.OutOfTimeError
            yield item

    sizes, history = [], None
    while not sizes or not history.finished:
        history = History(repository, Settings(), commits[-3:], Budget(60, impatient))
        assert history.finished or not sizes or len(history.index) > sizes[-1]
        sizes.append(len(history.index))
    assert len(sizes) > 1
    for commit in commits[-3:]:
        assert ancestors(history, commit) == set(repo.git("rev-list", commit).split())


def test_a_passed_deadline_gives_a_partial_history(repo):
    commit = repo.commit({"a.c": "1\n"})
    history, _ = read(repo, seconds=0)
    assert not history.finished
    assert not history.is_complete(commit)


def test_many_amends_leave_the_ancestry_in_few_runs(repo, monkeypatch):
    monkeypatch.setattr(update, "MOST_RUNS", 3)
    for number in range(10):
        repo.commit({"a.c": f"{number}\n"})
        read(repo)
        repo.git("commit", "-q", "--amend", "-m", "Amended")
        history, _ = read(repo)
        head = repo.git("rev-parse", "HEAD")
        assert len(history.ancestry(head)) <= 6
        assert ancestors(history, head) == set(repo.git("rev-list", "HEAD").split())


def test_a_rename_hidden_by_a_missing_blob_is_found_once_it_arrives(repo):
    repo.commit({"old.c": logic(20)})
    repo.commit({"old.c": None, "new.c": logic(21)})
    commit = repo.commit({"new.c": logic(22)})
    blob = repo.git("rev-parse", "HEAD~2:old.c")
    path = repo.path / ".git" / "objects" / blob[:2] / blob[2:]
    path.rename(path.with_suffix(".away"))
    assert not read(repo)[0].is_complete(commit)
    path.with_suffix(".away").rename(path)
    assert read(repo)[0].is_complete(commit)
    assert answers(repo, [commit])[commit][0].nuc == 2


def test_slight_growth_is_read_again_until_it_is_worth_saving(repo, monkeypatch):
    monkeypatch.setattr(update, "SLIGHT", 4)
    for number in range(10):
        repo.commit({"a.c": f"{number}\n"})
    read(repo)
    counts = []
    for number in range(4):
        repo.commit({"b.c": f"{number}\n"})
        counts.append(read(repo)[1])
    assert counts == [1, 2, 3, 1]
