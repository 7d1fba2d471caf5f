import itertools
import runpy
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jitguard.budget import UNLIMITED, Budget
from jitguard.classes import parallel, recorder
from jitguard.classes.history import WINDOW
from jitguard.classes.languages.java import declarations, grammar
from jitguard.classes.risk import NOT_READY, ClassAssessor
from jitguard.git.repository import Repository
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader
from jitguard.store.folders import folder_of
from tests.classes.java_files import java_class
from tests.repos import DAY, START, Repo

POOL = "src/app/Pool.java"


def assess(repo, commit="HEAD", budget=UNLIMITED):
    """The rows by name, and the notes. A commit of None is the staged change."""
    repository = Repository(repo.path)
    reader = ChangeReader(repository, Settings())
    commit = commit and repository.commit_id(commit)
    change = next(reader.commits([commit])) if commit else reader.staged()
    history = History(repository, Settings(), filter(None, [commit, repository.head]))
    assessor = ClassAssessor(repository, Settings(), history, budget=budget)
    return {row.name: row for row in assessor.assess(change)}, assessor.notes


def rows(repo, commit="HEAD", **options):
    return assess(repo, commit, **options)[0]


def calls_of(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or original(*args))
    return calls


def as_in_a_new_process(monkeypatch):
    monkeypatch.setattr(declarations, "GRAMMAR", runpy.run_path(grammar.__file__)["GRAMMAR"])


def grow(repo, *sizes):
    for size in sizes:
        repo.commit({POOL: java_class("Pool", size)})


def cache_of(repo):
    return folder_of(repo.path / ".git")


@pytest.fixture
def parsed(monkeypatch):
    """The paths that get parsed."""
    paths, read = [], declarations.read

    def counting(path, content, known):
        paths.extend([path] if path else [])
        return read(path, content, known)

    monkeypatch.setattr(declarations, "read", counting)
    return paths


def test_a_history_holds_the_newest_revisions_in_order(repo):
    for size in range(1, WINDOW + 4):
        repo.commit({POOL: java_class("Pool", size)}, day=-size)  # dates do not order them
    pool = rows(repo)["app.Pool"]
    assert pool.complexity == list(range(4, WINDOW + 4))
    assert {move.metric for move in pool.moved} <= {"WMC", "NM", "HMd", "TLOC", "ClTCi"}


def test_a_class_is_followed_through_a_move_and_a_rename(repo):
    inner = "    static class Slot { int free() { return 1; } }\n"
    repo.commit({POOL: java_class("Pool", 8, inner=inner)})
    repo.commit({POOL: None, "src/io/Pool.java": java_class("Pool", 8, "io", inner=inner)})
    assert rows(repo) == {}
    renamed = java_class("Cache", 9, "io", inner=inner.replace("1", "1 > 2 ? 3 : 4"))
    repo.commit({"src/io/Pool.java": None, "src/io/Cache.java": renamed})
    found = rows(repo)
    assert found["io.Cache"].complexity == [8, 9]
    assert found["io.Cache.Slot"].complexity == [1, 2]


def test_a_nested_class_keeps_its_history_in_a_file_of_its_own(repo):
    for size in (4, 5):
        slot = java_class("Slot", size).partition("\n")[2]
        repo.commit({POOL: java_class("Pool", 0, inner=slot + "int a, b;" * 99)})
    repo.commit(
        {
            POOL: java_class("Pool", 0, inner="int a, b;" * 99),
            "src/app/Slot.java": java_class("Slot", 6),
        }
    )
    assert rows(repo)["app.Slot"].complexity == [4, 5, 6]


def test_a_new_class_under_an_old_name_starts_afresh(repo):
    grow(repo, 5, 6)
    repo.commit({POOL: None})
    grow(repo, 1, 2)
    assert rows(repo)["app.Pool"].complexity == [1, 2]


def test_comments_layout_and_tests_are_no_revision(repo):
    grow(repo, 2)
    tidy = java_class("Pool", 2).replace("{ ", "{\n // why\n")
    repo.commit({POOL: tidy, "src/test/PoolTest.java": java_class("PoolTest", 3)})
    assert assess(repo) == ({}, ["no class risk: no class was added or edited outside the tests"])


def test_metrics_see_the_project_as_it_was_at_each_commit(repo):
    grow(repo, 1)
    repo.commit({"src/app/Big.java": java_class("Big", 1, head="extends Pool")})
    grow(repo, 2)
    repo.commit({"src/app/Big.java": None})
    grow(repo, 3)
    assert [rows(repo, f"HEAD~{n}")["app.Pool"].metrics["NOCh"] for n in (4, 2, 0)] == [0, 1, 0]


def test_a_syntax_error_costs_its_file_and_breaks_no_history(repo):
    grow(repo, 1)
    repo.commit({POOL: "class Pool {", "src/app/Ok.java": java_class("Ok", 1)})
    found, notes = assess(repo)
    assert list(found) == ["app.Ok"]
    assert notes == [f"no class risk for {POOL}: it has a syntax error"]
    grow(repo, 3)
    assert rows(repo)["app.Pool"].complexity == [1, 3]


def test_an_oversized_file_and_a_submodule_are_not_parsed(repo, parsed):
    grow(repo, 1)
    repo.stage({POOL: java_class("Pool", 2), "Huge.java": "class Huge {}" + " " * (1 << 20)})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},client.java")
    found, notes = assess(repo, None)
    assert list(found) == ["app.Pool"] and set(parsed) == {POOL}
    assert notes == ["no class risk for Huge.java: it is larger than 1 MiB"]


def test_each_file_version_is_parsed_once(repo, parsed):
    repo.commit({f"src/app/C{number}.java": java_class(f"C{number}", 1) for number in range(20)})
    grow(repo, 1, 2, 1)
    rows(repo)
    assert len(parsed) == 22
    repo.stage({POOL: java_class("Pool", 3)})
    rows(repo, None)
    repo.commit({})
    rows(repo)
    assert parsed[22:] == [POOL]


def test_a_later_run_reads_only_the_members_that_changed(repo, monkeypatch):
    grow(repo, 5)
    rows(repo)
    repo.stage({POOL: java_class("Pool", 5, branches=2)})
    as_in_a_new_process(monkeypatch)
    read = calls_of(monkeypatch, declarations, "JavaCode")
    found = rows(repo, None)
    assert [node.type for node, *_ in read].count("method_declaration") == 1
    shutil.rmtree(cache_of(repo))
    as_in_a_new_process(monkeypatch)
    assert rows(repo, None) == found


def test_a_class_that_a_first_score_passed_over_is_measured_when_it_is_needed(repo):
    for size in (1, 2):
        repo.commit({POOL: java_class("Pool", size), "Other.java": java_class("Other", size + 5)})
    grow(repo, 3)
    assert rows(repo)["app.Pool"].complexity == [1, 2, 3]
    repo.stage({"Other.java": java_class("Other", 9)})
    assert rows(repo, None)["app.Other"].complexity == [6, 7, 9]
    assert rows(repo, "HEAD~2")["app.Other"].complexity == [6]


def test_a_first_score_measures_only_the_commits_of_its_classes(repo, monkeypatch):
    for size in (1, 2, 3):
        repo.commit({"src/app/Other.java": java_class("Other", size)})
        grow(repo, size)
    measured = calls_of(monkeypatch, recorder, "compare")
    assert rows(repo)["app.Pool"].complexity == [1, 2, 3]
    assert [file.path for files, *_ in measured for file in files] == [POOL] * 3


def test_other_processes_record_their_share_of_a_history_alike(repo, monkeypatch):
    grow(repo, *range(1, 9))
    expected = rows(repo)
    shutil.rmtree(cache_of(repo))
    monkeypatch.setattr(parallel, "SMALLEST_SHARE", 4)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    measured = calls_of(monkeypatch, recorder, "compare")
    repository = Repository(repo.path)
    ClassAssessor(
        repository, Settings(), History(repository, Settings(), repository.tips)
    ).prepare()
    assert rows(repo) == expected
    assert len(measured) == 5


def test_a_python_class_and_its_modules_functions_are_followed_through_a_move(repo):
    def module(size):
        methods = "".join(f"    def step{n}(self): return {n}\n" for n in range(size))
        functions = "".join(f"def make{n}(): return {n}\n" for n in range(size + 1))
        return f"class Pool:\n{methods}{functions}"

    repo.commit({"app/pool.py": module(8), "app/limits.py": "MOST = 3\n"})
    assert list(rows(repo)) and not any("limits" in name for name in rows(repo))
    repo.commit({"app/pool.py": None, "src/io/cache.py": module(9)})
    found = {name: row.complexity for name, row in rows(repo).items()}
    assert found == {"io.cache.Pool": [8, 9], "io.cache.<module>": [9, 10]}


def test_a_class_is_compared_with_the_others_outside_the_tests(repo):
    others = {f"src/app/C{n}.java": java_class(f"C{n}", n) for n in range(1, 21)}
    repo.commit(others | {f"src/test/T{n}.java": java_class(f"T{n}", 50) for n in range(9)})
    grow(repo, 18)
    assert (
        rows(repo)["app.Pool"].summary == "new, with 18 methods; more complex than 85% of classes"
    )


def test_a_hook_out_of_time_keeps_its_progress(repo, parsed):
    class AfterThreeFiles(Budget):
        is_spent = property(lambda self: len(parsed) >= self.limit)

        def less(self, seconds):
            self.limit = len(parsed) + 3
            return self

    grow(repo, *range(1, 9))
    answers = [assess(repo, budget=AfterThreeFiles(60)) for _ in range(3)]
    assert answers[:2] == [({}, [NOT_READY])] * 2
    assert answers[2][0]["app.Pool"].complexity == list(range(1, 9))
    assert len(parsed) == 8


@pytest.mark.parametrize("harm", ["emptied", "garbled", "scratched", "unwritable"])
def test_a_damaged_cache_changes_no_answer(repo, harm):
    grow(repo, 1, 2, 3)
    expected = rows(repo)
    for path in cache_of(repo).glob("*.sqlite"):
        content = path.read_bytes()
        scratched = content[:4200] + bytes(b ^ (i % 97 == 0) for i, b in enumerate(content[4200:]))
        path.write_bytes({"emptied": b"", "garbled": content[::-1]}.get(harm, scratched))
    if harm == "unwritable":
        shutil.rmtree(cache_of(repo))
        cache_of(repo).write_text("not a folder")
    assert rows(repo) == expected == rows(repo)


def test_a_shallow_clone_says_so_and_deepening_repairs_it(repo, tmp_path):
    grow(repo, 1, 2, 3, 4)
    clone = repo.clone(tmp_path / "clone", "--depth=3")
    found, notes = assess(clone)
    assert found["app.Pool"].complexity == [3, 4]
    assert notes == ["class risk rests on partial history"]
    clone.git("fetch", "--unshallow")
    assert assess(clone) == assess(repo)


def test_what_a_blobless_clone_lacks_is_not_cached(repo, tmp_path):
    grow(repo, 1, 2, 3)
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    for copy in (repo, clone):
        copy.day = 9
        copy.commit({POOL: java_class("Pool", 4)})
    assert assess(clone)[1] == ["class risk rests on partial history"]
    clone.git("log", "-p")  # fetches them
    assert assess(clone) == assess(repo)


_numbers = itertools.count()
STEPS = st.lists(
    st.tuples(st.sampled_from("AB"), st.integers(0, 3), st.booleans()), min_size=3, max_size=6
)


@settings(max_examples=5)
@given(STEPS)
def test_one_answer(tmp_path, steps):
    """The staged change, its commit later on, a hook and an empty cache all agree."""
    repo = Repo.create(tmp_path / str(next(_numbers)))
    repo.commit({"A.java": java_class("A", 1), "B.java": java_class("B", 1, head="extends A")})
    staged = {}
    for number, (name, branches, on_a_branch) in enumerate(steps, start=2):
        if on_a_branch:
            repo.git("checkout", "-qB", "side", "main" if number == 2 else "main~1")
        head = "extends A" * (name == "B" and branches % 2)
        repo.day += 1
        repo.stage({f"{name}.java": java_class(name, number, head=head, branches=branches)})
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GIT_AUTHOR_DATE", f"{START + repo.day * DAY} +0000")
            before = rows(repo, None, budget=Budget(600))
        staged[repo.commit({}, day=repo.day)] = before
        if on_a_branch:
            repo.git("checkout", "-q", "main")
            repo.git("merge", "-q", "--no-ff", "-Xtheirs", "-m", "Merge", "side")
    for _ in ("warm", "cold"):
        assert {commit: rows(repo, commit) for commit in reversed(staged)} == staged
        shutil.rmtree(cache_of(repo))
    assert all(staged.values())
