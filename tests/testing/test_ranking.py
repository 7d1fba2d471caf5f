import pytest

import jitguard
from tests.repos import run

POOL = """\
def _clamp(size):
    return max(size, 1)


def grow(size):
    return _clamp(size * 2)


def forgotten():
    return 0


class Pool:
    def take(self):
        return 1


class Queue:
    def take(self):
        return 2
"""
TESTS = """\
import pytest
from pool import Pool, Queue, grow


@pytest.fixture
def big():
    return grow(9)


def test_a():
    assert Queue().take()


def test_b():
    assert Pool().take()


def test_c():
    assert grow(1)


def test_d(big):
    assert big


@pytest.mark.skip
def test_e():
    assert grow(2)
"""


@pytest.fixture
def project(repo):
    repo.commit({"tests/test_all.py": TESTS})
    repo.commit({"pool.py": POOL})
    return repo


def ranked(repo, files, **options):
    repo.write(files)
    return jitguard.open(repo.path).tests(**options)


def names(found):
    return [test.id.rpartition("::")[2] for test in found.tests]


def test_it_follows_callers_and_fixtures_to_tests_that_run(project):
    found = ranked(project, {"pool.py": POOL.replace("size, 1", "size, 0")})
    assert names(found) == ["test_c", "test_d"]
    assert found.tests[0].reason.startswith("may reach _clamp through grow")
    assert found.tests[1].reason.startswith("may reach _clamp through big, then grow")
    assert found.commands == ["pytest tests/test_all.py::test_c tests/test_all.py::test_d"]
    assert found.unreached == found.notes == []


@pytest.mark.parametrize(("line", "first"), [("return 1", "test_b"), ("return 2", "test_a")])
def test_methods_of_one_name_are_told_apart(project, line, first):
    assert names(ranked(project, {"pool.py": POOL.replace(line, "return 7")}))[0] == first


def test_each_edited_function_gets_a_turn(project):
    edited = POOL.replace("size * 2", "size").replace("return 2", "return 7")
    assert sorted(names(ranked(project, {"pool.py": edited}, top=2))) == ["test_a", "test_c"]


def test_a_deleted_function_leads_to_the_tests_that_still_name_it(project):
    without = POOL.replace("def grow(size):\n    return _clamp(size * 2)\n", "")
    assert names(ranked(project, {"pool.py": without}))[0] == "test_c"


def test_it_says_which_function_no_test_reaches(project):
    project.write({"pool.py": POOL.replace("return 0", "return 5")})
    result = project.jitguard("tests")
    assert (result.returncode, result.stdout) == (0, "")
    assert "no test seems to reach forgotten (pool.py:9)" in result.stderr


def test_the_test_that_came_with_a_line_is_found_by_history_alone(project):
    fixed = POOL.replace("return 0", "return abs(-40) - 40")
    added = TESTS + "\n\ndef test_g():\n    assert run_program()\n"
    commit = project.commit({"pool.py": fixed, "tests/test_all.py": added})
    [test] = ranked(project, {"pool.py": POOL}).tests
    assert test.reason == f"came with an edited line, in {commit[:7]}"


def test_a_new_untracked_test_comes_first(project):
    files = {"pool.py": POOL.replace("size * 2", "size"), "test_new.py": "def test_n():\n  1\n"}
    assert names(ranked(project, files))[:2] == ["test_n", "test_c"]


def test_a_commit_and_its_range_get_the_answer_of_the_edit(project):
    before = ranked(project, {"pool.py": POOL.replace("size * 2", "size")})
    commit = project.commit({})
    project.commit({"tests/test_all.py": None})
    opened = jitguard.open(project.path)
    assert opened.tests(commit) == opened.tests(f"{commit}~..{commit}") == before
    assert project.json("tests", commit)["tests"] == [test._asdict() for test in before.tests]


@pytest.mark.parametrize(
    ("path", "code", "tests", "first"),
    [
        (
            "pool.go",
            "package p\n\nfunc Grow() int {\n\treturn 1\n}\n",
            {
                "a_test.go": "package p\n\nfunc TestA(t *T) {\n}\n\n"
                'func TestB(t *T) {\n\tt.Run("x", func(t *T) { Grow() })\n}\n'
            },
            "TestB",
        ),
        (
            "pool.js",
            "export function grow() {\n  return 1\n}\n",
            {
                "a.test.js": "it('a', () => {})\ndescribe('b', () => {\n"
                "  beforeEach(() => grow())\n  it('c', () => {})\n})\n"
            },
            "a.test.js > b > c",
        ),
        (
            "src/lib.rs",
            "fn grow() -> u8 {\n    return 1;\n}\n#[cfg(test)]\nmod tests {\n"
            "    #[test]\n    fn a() {}\n    #[test]\n    fn b() { grow(); }\n}\n",
            {"Cargo.toml": ""},
            "tests::b",
        ),
        (
            "src/main/java/Pool.java",
            "class Pool {\n  Pool() {\n    return 1;\n  }\n}\n",
            {
                "pom.xml": "<project/>",
                "src/test/java/ATest.java": "class ATest {\n  @BeforeEach\n"
                "  void up() { new Pool(); }\n  @Test\n  void b() { }\n}\n",
            },
            "ATest#b",
        ),
        (
            "lib/pool.rb",
            "class Pool\n  def grow\n    return 1\n  end\nend\n",
            {"spec/a_spec.rb": "describe Pool do\n  it {}\n\n  it { subject.grow }\nend\n"},
            "./spec/a_spec.rb:4",
        ),
    ],
)
def test_other_languages(repo, path, code, tests, first):
    repo.commit(tests)
    repo.commit({path: code})
    found = ranked(repo, {path: code.replace("return 1", "return 2")})
    assert (found.tests[0].id, found.unreached) == (first, [])


MIXINS = """\
import unittest
from pool import grow


class Checks(object):
    def test_take(self):
        assert self.kind().take()

    def test_grow(self):
        assert grow(1)


class ChecksOfNobody:
    def test_more(self):
        assert grow(3)


class Base(unittest.TestCase):
    def setUp(self):
        self.size = 1
"""
HEIRS = """\
from pool import Pool, Queue
from tests import Base, Checks


class More(Checks): pass


class Pools(
    More, Base
):
    kind = Pool

    def test_grow(self):
        pass


class TestQueues(Checks):
    kind = Queue
"""


@pytest.mark.parametrize(
    ("path", "old", "new", "first"),
    [
        ("pool.py", "return 1", "return 7", ["Pools::test_take"]),
        ("pool.py", "return 2", "return 7", ["TestQueues::test_take"]),
        ("pool.py", "size * 2", "size", ["TestQueues::test_grow"]),
        ("tests/__init__.py", "take()", "take(1)", ["Pools::test_take", "TestQueues::test_take"]),
        ("tests/__init__.py", "size = 1", "size = 2", ["Pools::test_grow", "Pools::test_take"]),
    ],
)
def test_an_inherited_test_is_listed_under_the_heir_that_runs_it(repo, path, old, new, first):
    files = {"tests/__init__.py": MIXINS, "tests/test_all.py": HEIRS, "pool.py": POOL}
    for name, text in files.items():
        repo.commit({name: text})
    ids = [test.id for test in ranked(repo, {path: files[path].replace(old, new)}).tests]
    assert sorted(ids[: len(first)]) == [f"tests/test_all.py::{name}" for name in first]
    assert not any("Checks" in each or "More" in each for each in ids)


@pytest.mark.parametrize(
    ("ending", "base", "heir"),
    [
        ("java", "abstract class Base<T>", "class ATest\n    extends Base<Pool>"),
        ("java", "interface Base", "class ATest extends Other implements Base"),
        ("kt", "abstract class Base", "class ATest: Base()"),
    ],
)
def test_junit_runs_no_abstract_class(repo, ending, base, heir):
    method = "fun" if ending == "kt" else "default void"
    body = f"{{\n  @Test\n  {method} b() {{ grow(); }}\n}}\n"
    code = "class Pool {\n  int grow() {\n    return 1;\n  }\n}\n"
    tests = {f"test/Base.{ending}": f"{base} {body}", f"test/ATest.{ending}": f"{heir} {{\n}}\n"}
    repo.commit({"pom.xml": "<project/>", "Pool.java": code, **tests})
    found = ranked(repo, {"Pool.java": code.replace("1", "2")})
    assert found.commands == ["mvn test '-Dtest=ATest#b'"]


def test_classes_may_inherit_in_a_circle(project):
    circle = "class TestA(TestB):\n    def test_n(self): 1\nclass TestB(TestA): pass\n"
    assert names(ranked(project, {"test_new.py": circle})) == ["test_n", "test_n"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("tests/conftest.py", "@pytest.fixture(autouse=True)\ndef clean():\n    yield 1\n"),
        ("tests/conftest.py", "def pytest_configure(config):\n    yield 1\n"),
        ("tests/conftest.py", "prepare(1)\n"),
        ("tests/test_z.py", "def setup_function():\n    yield 1\ndef test_z():\n    pass\n"),
    ],
)
def test_set_up_that_no_test_names_leads_to_the_tests_around_it(project, path, code):
    project.commit({path: code})
    project.commit({"other/test_far.py": "def test_far():\n    pass\n"})
    found = names(ranked(project, {path: code.replace("1", "2")}))
    assert found and "test_far" not in found


def test_a_function_of_the_product_may_be_named_like_a_test(repo):
    code = "def _ping():\n    return 1\n\nclass Link:\n    def test_up(self):\n        _ping()\n"
    repo.commit({"test_a.py": "def test_a(it):\n    it.test_up()\n"})
    repo.commit({"link.py": code})
    [test] = ranked(repo, {"link.py": code.replace("1", "2")}).tests
    assert test.reason.startswith("may reach _ping through Link.test_up")


@pytest.mark.posix
def test_it_says_which_test_has_no_command(project):
    project.write({"test_\x1b[2J.py": "def test_n():\n    pass\n"})
    result = project.jitguard("tests", "--format=command")
    assert result.stdout == "" and "there is no command for test_" in result.stderr
    assert "\x1b" not in result.stderr


def test_a_deleted_test_fails_no_other(project):
    without = TESTS.replace("def test_a():\n    assert Queue().take()\n", "")
    assert ranked(project, {"tests/test_all.py": without}).tests == []


def test_the_files_of_a_repository_that_has_no_index_yet_are_read(repo):
    assert "test_c" in names(ranked(repo, {"pool.py": POOL, "tests/test_all.py": TESTS}))


def test_without_tests_or_a_change_there_is_one_line(repo):
    repo.write({"pool.py": POOL})
    assert ranked(repo, {}) == ([], [], [], ["found no tests of a known kind here"])
    repo.commit({"tests/test_all.py": TESTS})
    assert ranked(repo, {}).notes == ["nothing has changed, so there are no tests to rank"]
    assert ranked(repo, {"pool.py": f"# A pool.\n{POOL}"}).notes == ["no code has changed"]
    with pytest.raises(jitguard.JitguardError, match="nowhere"):
        jitguard.open(repo.path).tests("nowhere")


def test_reports_of_one_change_list_the_first_tests(project):
    project.commit({"pool.py": POOL.replace("size * 2", "size")})
    first = "tests/test_all.py::test_c"
    assert project.json("explain", "HEAD")["changes"][0]["tests"]["tests"][0]["id"] == first
    for command in ("explain", "HEAD"), ("score", "--squash", "HEAD~..", "--format=markdown"):
        assert first in project.jitguard(*command).stdout.partition("Tests to run first")[2]
    assert "Tests to run" not in project.jitguard("score", "--all", "--format=markdown").stdout


@pytest.mark.posix
@pytest.mark.usefixtures("jitguard_on_the_path")
@pytest.mark.parametrize("runner", ["pytest", "unittest"])
def test_the_command_runs_the_test_whatever_its_folder_is_called(repo, runner):
    tests = (
        f"import {runner}\nfrom unittest import TestCase\nfrom pool import grow\n\n"
        "class A(TestCase):\n    def test_é(self):\n        assert grow(2) == 4\n\n"
        "    def test_other(self):\n        assert False\n"
    )
    repo.commit({"-a b'$(touch x)/test_a.py": tests})
    repo.commit({"pool.py": POOL})
    [command] = ranked(repo, {"pool.py": POOL.replace("size * 2", "size + 2")}).commands
    result = run(["sh", "-c", command], repo.path, {"PYTHONPATH": "."})
    assert runner in command and result.returncode == 0, result.stdout + result.stderr
    assert not (repo.path / "x").exists()


@pytest.mark.parametrize("files", [{"pool.py": None}, {"pool.py": None, "lake.py": POOL}])
def test_a_file_that_is_deleted_or_renamed_leads_to_its_users(project, files):
    assert {"test_a", "test_b", "test_c"} <= set(names(ranked(project, files)))


def test_of_a_file_that_is_no_code_only_the_name_counts(project):
    project.commit({"test_rates.py": "def test_r():\n    assert open('rates.json')\n"})
    assert names(ranked(project, {"rates.json": '{"grow": 1}', "ci.yml": "queue"})) == ["test_r"]


def test_a_clone_that_lacks_the_tests_calls_no_function_unreached(project, tmp_path):
    project.commit({"test_more.py": "def test_m():\n    pass\n", "pool.py": f"{POOL}\n"})
    clone = project.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    found = ranked(clone, {"pool.py": POOL.replace("size * 2", "size")})
    assert found.unreached == []
    assert "left out 1 file: too large, or not in this clone" in found.notes
