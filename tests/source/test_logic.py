import json
import sys
from pathlib import Path
from textwrap import indent

import pytest

from jitguard.features import hunks
from jitguard.source import logic as logic_module
from tests.repos import run
from tests.scoring import assess_staged, logic

POOL = logic(300, "pool")
OTHER = logic(300, "other")
DOCSTRING = 'def f(x):\n    """Sum it.\n\n{}\n    End.\n    """\n    return x\n'
WITHOUT_LOGIC = {
    "docs": {"README.md": POOL, "docs/conf.py": POOL},
    "tests": {"tests/pool.c": logic(300, "t"), "src/pool_test.go": logic(300, "u")},
    "Rust tests": {"lib.rs": "#[cfg(test)]\nmod tests {\n" + indent(logic(300, "t"), "    ")},
    "lock files": {"Cargo.lock": POOL},
    "comments": {"pool.c": "/*\n" + OTHER + "*/\n" + POOL.replace("}\n", "} // if (x) y;\n")},
    "docstrings": {"a.py": DOCSTRING.format("    If it is empty, nothing happens here.\n" * 300)},
    "indentation": {"pool.c": POOL.replace("  if", "\tif")},
    "line endings": {"pool.c": POOL.replace("\n", "\r\n")},
    "wrapping": {"pool.c": POOL.replace("{ ", "{\n    ").replace("; ", ";\n    ")},
    "a renamed file": {"pool.c": None, "lib/pool.c": POOL},
    "moved code": {"moved.c": OTHER, "other.c": "\n"},
}


@pytest.fixture
def project(repo):
    repo.commit({"pool.c": POOL, "other.c": OTHER, "a.py": DOCSTRING.format("    Old words here.")})
    return repo


@pytest.mark.parametrize("kind", WITHOUT_LOGIC)
def test_a_change_without_logic_is_low_however_large(project, kind):
    assessment = assess_staged(project, WITHOUT_LOGIC[kind])
    assert (assessment.level, assessment.percentile, assessment.hunks) == ("low", 0, [])


def test_one_changed_operator_among_a_reformatting_is_found(project):
    lines = POOL.replace("  if", "\tif").splitlines(keepends=True)
    lines[100] = lines[100].replace(">", ">=")
    [hunk] = assess_staged(project, {"pool.c": "".join(lines)}).hunks
    assert hunk.line == 101


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("b.py", "for a in b:\n    f(a)\n    commit()\n", "for a in b:\n    f(a)\ncommit()\n"),
        ("b.py", "package = load(a)\n", "package = load(b)\n"),
        ("b.go", 'func f() {\n\treturn "admin"\n}\n', 'func f() {\n\treturn "guest"\n}\n'),
        ("src/main/java/shop/vendor/Vendor.java", "int a = 1;\n", "int a = 2;\n"),
        # A search for strings that starts again at each quote takes many minutes here.
        ("b.js", "a();\n", 'eval("a = 1; ' + 'f(\\"k\\"); ' * 100_000 + " // end\n"),
    ],
    ids=range(5),
)
def test_logic_that_looks_like_none(repo, path, before, after):
    repo.commit({path: before})
    assert [hunk.path for hunk in assess_staged(repo, {path: after}).hunks] == [path]


def test_a_real_formatters_run_is_a_sweep(repo):
    sources = Path(json.__file__).parent.glob("*coder.py")
    repo.commit({f"app/{path.name}": path.read_text() for path in sources})
    options = ["--isolated", "--line-length=50", '--config=format.quote-style="single"']
    run([sys.executable, "-m", "ruff", "format", "--no-cache", *options], repo.path)
    assessment = assess_staged(repo, {})
    assert assessment.metrics.la > 100
    assert "looks like formatting" in assessment.set_aside[0]
    assert len(assessment.hunks) < 5


def quoted_names(count, quote):
    return "".join(f"name{n} = {quote}a{quote}\n\n" for n in range(count))


def test_a_sweep_is_scored_by_its_other_hunks(repo):
    repo.commit({"a.py": quoted_names(30, "'")})
    swept = assess_staged(repo, {"a.py": quoted_names(30, '"').replace("name7 =", "name7 +=")})
    assert [hunk.line for hunk in swept.hunks] == [15]
    assert swept.set_aside == ["29 hunks of brackets, commas or quotes: it looks like formatting"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("b.py", "for x in y:\n    f(x)\ng()\n", "for x in y:\n    f(x)\n    g()\n"),
        ("b.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n"),
        ("b.c", "x = (a + b) * c;\n", "x = a + b * c;\n"),
        ("b.py", "x = not (a or b)\n", "x = not a or b\n"),
        ("b.py", "x = [\n    'a',\n    'b',\n]\n", "x = [\n    'a'\n    'b',\n]\n"),
        ("b.py", "x = f()\n", "x = f\n"),
    ],
    ids=range(6),
)
def test_a_sweep_hides_no_new_grouping_or_nesting(repo, path, before, after):
    block = "if a:\n{}f(a)\n"
    repo.commit({"a.py": quoted_names(30, "'"), "c.py": block.format("\t"), path: before})
    swept = {"a.py": quoted_names(30, '"'), "c.py": block.format("    "), path: after}
    assert [hunk.path for hunk in assess_staged(repo, swept).hunks] == [path]


def test_lines_may_end_with_returns_alone(repo):
    text = "# One.\rdef f():\r    return 1\r"
    repo.commit({"a.py": text})
    assert not assess_staged(repo, {"a.py": text.replace("One", "Two")}).hunks
    assert [hunk.line for hunk in assess_staged(repo, {"a.py": text.replace("1", "2")}).hunks] == [
        3
    ]


@pytest.mark.parametrize(("count", "edited"), [(5, "none"), (30, "name1")], ids=["few", "mixed"])
def test_formatting_outside_a_sweep_is_scored(repo, count, edited):
    repo.commit({"a.py": quoted_names(count, "'")})
    staged = assess_staged(repo, {"a.py": quoted_names(count, '"').replace(edited, "other")})
    assert (len(staged.hunks), staged.set_aside) == (count, [])


@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_a_docstring_is_no_logic_in_either_quotes(repo, quotes):
    repo.commit({"a.py": "def f():\n    return 1\n"})
    documented = f"def f():\n    {quotes}Gives one.\n\n    Always so.\n    {quotes}\n    return 1\n"
    assert not assess_staged(repo, {"a.py": documented}).hunks


@pytest.mark.parametrize("path", ["README.md", "tests/test_pool.c"])
def test_the_lines_of_docs_and_tests_beside_an_edit_add_no_risk(repo, path):
    repo.commit({"pool.c": logic(20)})
    alone = assess_staged(repo, {"pool.c": logic(20).replace("limit - 7", "limit - 8")})
    few, many = (assess_staged(repo, {path: logic(n, "more")}) for n in (1, 3000))
    assert few.probability == many.probability
    assert many.probability == pytest.approx(alone.probability, rel=0.3)  # a file is added


def test_an_import_is_logic_but_a_place_to_look_only_if_alone(repo):
    repo.commit({"a.py": "import a\n\nx = 1\n"})
    [alone] = assess_staged(repo, {"a.py": "import a\nimport b\n\nx = 1\n"}).hunks
    [use] = assess_staged(repo, {"a.py": "import a\nimport b\n\nx = b.c\n"}).hunks
    assert (alone.line, use.line) == (2, 4)


@pytest.mark.parametrize("content", [POOL, "// only a note\n", ""], ids=range(3))
def test_deleting_a_source_file_is_logic(repo, content):
    repo.commit({"a.c": content})
    assert [hunk.path for hunk in assess_staged(repo, {"a.c": None}).hunks] == ["a.c"]


SMALL = "    def small(self):\n        return 1\n\n"
LARGE = "    def large(self):\n" + "".join(f"        step({n})\n" for n in range(9)) + "\n"
CLASS = "class A:\n"
METHOD = "  @Override\n  public int size() {\n    return n;\n  }\n"
FIELDS = "".join(f"  int field{n};\n" for n in range(9))


@pytest.mark.parametrize(
    ("path", "before", "after", "is_logic"),
    [
        ("a.py", [CLASS, SMALL, LARGE], [CLASS, LARGE, SMALL], False),
        (
            "A.java",
            ["class A {\n", METHOD, FIELDS, "}"],
            ["class A {\n", FIELDS, METHOD, "}"],
            False,
        ),
        ("a.py", [CLASS, SMALL, LARGE, "class B:\n"], [CLASS, LARGE, "class B:\n", SMALL], True),
        ("a.py", [CLASS, "    @a\n", SMALL, LARGE], [CLASS, "    @a\n", LARGE, SMALL], True),
        ("a.c", ["use(p);\n", "free(p);\n"], ["free(p);\n", "use(p);\n"], True),
        ("a.c", ["if (a) {\n  b();\n}\n", FIELDS], [FIELDS, "if (a) {\n  b();\n}\n"], True),
        (
            "a.c",
            ["#if A\n", METHOD, FIELDS, "#endif\n"],
            ["#if A\n", FIELDS, "#endif\n", METHOD],
            True,
        ),
    ],
    ids=range(7),
)
def test_only_a_whole_definition_moves_freely(repo, path, before, after, is_logic):
    repo.commit({path: "".join(before)})
    hunks = assess_staged(repo, {path: "".join(after)}).hunks
    assert bool(hunks) == is_logic


def test_limits_are_stated(project, monkeypatch):
    monkeypatch.setattr(hunks, "HUNK_LIMIT", 2)
    monkeypatch.setattr(logic_module, "LINE_LIMIT", 20)
    assessment = assess_staged(project, {f"new{n}.c": logic(3, f"f{n}") for n in range(9)})
    assert len(assessment.hunks) == 2
    assert [part.split(":")[0] for part in assessment.left_out] == [
        "the content of 5 files",
        "2 hunks",
    ]
