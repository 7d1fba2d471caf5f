"""Edits that look like comments, layout, docs or tests, and are none."""

import pytest

from tests.scoring import assess_staged

RUST_TESTS = "#[cfg(test)]\nmod tests {\n    fn a() {\n        f(1);\n    }\n}\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.kt", 'val x = "${f("http://a")}"\n', "//a", "//b"),
        ("a.swift", 'let x = "\\(f("http://a"))"\n', "//a", "//b"),
        ("a.cs", 'var x = $"{f("http://a")}";\n', "//a", "//b"),
        ("a.dart", 'var x = "${f("a b")}";\n', "a b", "a  b"),
        ("a.gradle", 'x = "${f("http://a")}"\n', "//a", "//b"),
        ("a.rb", 'x = "#{a ? "b #c" : d}"\n', "#c", "#e"),
        ("a.rb", "x = <<~sql\n # a\nsql\n", "# a", "# b"),
        ("a.sh", 'echo "$(echo "a #b")"\n', "#b", "#c"),
        ("a.rb", "puts DATA.read\n__END__\n# one\n", "one", "two"),
        ("a.pl", "1;\n__DATA__\n# one\n", "one", "two"),
        ("a.groovy", "s = $/\n// one\n/$\n", "one", "two"),
        ("a.R", 's <- r"-(a")"\n# one\n)-"\n', "one", "two"),
        ("a.py", "if a:\r    b()\rc()\r", "\rc", "\r    c"),
        ("a.sh", "echo ${a// #/x}\n", "/x", "/y"),
        ("a.sh", "cat <<END\nEND of it\n# b\nEND\n", "# b", "# c"),
        ("a.sh", "run --a=1\\\n--b\n", "--b", " --b"),
        ("a.sh", "a\nb\n", "\n", "\r\n"),
        ("Dockerfile", "RUN a\\\nb\n", "b", " b"),
        ("Dockerfile", "RUN cat <<eof\n  b\neof\n", "  b", "b"),
        ("a.py", 'x = {\n "a":\n """q"""\n}\n', "q", "r"),
        ("a.py", 'x = {\n Kind.A:\n """q"""\n}\n', "q", "r"),
        ("a.py", "# a\rx = 1\r", "1", "2"),
        ("a.ts", "// x\nf(1)\n", "// x", "// @ts-ignore"),
        ("a.go", "// +kubebuilder:validation:Minimum=1\ntype A int\n", "=1", "=2"),
        ("a.rs", "#[cfg(test)]\nmod tests;\nfn real() { a() }\n", "a()", "b()"),
        ("a.rs", "mod testimony {\n    fn a() {\n        f(1);\n    }\n}\n", "1", "2"),
        ("a.rs", RUST_TESTS, "\n}\n", "\n}\nfn real() {}\n"),
        ("a.rs", "fn g() {}\n", "fn", "#[cfg(test)]\nfn"),
        ("src/History.cshtml", "a\n", "a", "b"),
        ("src/License.proto", "a\n", "a", "b"),
        ("man/parser.go", "var a = 1\n", "1", "2"),
    ],
)
def test_it_is_logic(repo, path, text, old, new):
    repo.commit({path: text})
    assert [hunk.path for hunk in assess_staged(repo, {path: text.replace(old, new)}).hunks] == [
        path
    ]


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.rs", RUST_TESTS, "1", "2"),
        ("a.py", 'def f() -> "A":\n    """Old."""\n', "Old", "New"),
        ("a.kt", 'val x = "${f("a")}" // old\n', "old", "new"),
        ("a.sh", 'echo "$(f "a")" ${#b} # old\n', "old", "new"),
        ("a.sh", "run \\\n --b\n", "--b", "   --b"),
    ],
)
def test_its_neighbour_is_not(repo, path, text, old, new):
    repo.commit({path: text})
    assert assess_staged(repo, {path: text.replace(old, new)}).hunks == []


@pytest.mark.parametrize(
    ("old", "new"), [("a.py", "b.py"), ("ci.yml", "ci.yml.off"), ("a.py", "docs/a.py")]
)
def test_a_new_name_is_logic(repo, old, new):
    repo.commit({old: "a: 1\n"})
    assert [hunk.path for hunk in assess_staged(repo, {old: None, new: "a: 1\n"}).hunks] == [new]


@pytest.mark.parametrize("path", ["run.1", "bin/History"])
def test_a_shebang_overrules_the_name_of_a_document(repo, path):
    repo.commit({path: "#!/bin/sh\n\na\n", "NEWS": "a\n#!/bin/sh\n"})
    staged = assess_staged(repo, {path: "#!/bin/sh\n\nb\n", "NEWS": "b\n#!/bin/sh\n"})
    assert [hunk.path for hunk in staged.hunks] == [path]


def test_a_new_package_is_logic(repo):
    repo.commit({"a/b.py": "b = 1\n"})
    assert not assess_staged(repo, {"a/.gitkeep": ""}).hunks
    [hunk] = assess_staged(repo, {"a/__init__.py": ""}).hunks
    assert hunk.path == "a/__init__.py"


def test_a_links_target_is_in_no_language(repo):
    link = repo.path / "l.js"
    link.symlink_to("a//b.js")
    repo.commit({"a.js": "a\n"})
    link.unlink()
    link.symlink_to("a//c.js")
    assert [hunk.path for hunk in assess_staged(repo, {}).hunks] == ["l.js"]


def test_a_new_mode_is_logic(repo):
    repo.commit({"run.sh": "a\n"})
    (repo.path / "run.sh").chmod(0o755)
    assert [hunk.path for hunk in assess_staged(repo, {"run.sh": "a\n"}).hunks] == ["run.sh"]


@pytest.mark.parametrize("head", ["class B(A):\n", '@app.route("/<b>")\ndef b():\n'])
def test_a_definition_that_needs_its_place_does_not_move_freely(repo, head):
    first, second = "class A:\n" + "    step()\n" * 5, head + "    x = 1\n"
    repo.commit({"a.py": first + second})
    assert assess_staged(repo, {"a.py": second + first}).hunks


BODY = "".join(f"    step({n})\n" for n in range(9))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("class A:\n    x = 1\n", "class B(A):\n" + BODY),
        ("def wrap(f):\n    return f\n", "@wrap\ndef b():\n" + BODY),
        ("def wrap(f):\n" + BODY, "@wrap\ndef b():\n    return 1\n"),
        ("def a():\n    return 1\n", "if a():\n" + BODY),
        ("RATE = (\n" + BODY + ")\n", "def b(rate=RATE):\n    return rate\n"),
    ],
    ids=range(5),
)
def test_no_name_may_move_below_its_use(repo, first, second):
    repo.commit({"a.py": first + second})
    assert assess_staged(repo, {"a.py": second + first}).hunks


def test_a_function_may_move_below_one_that_calls_it(repo):
    first, second = "def a():\n    return 1\n", "def b():\n    a()\n" + BODY
    repo.commit({"a.py": first + second})
    assert not assess_staged(repo, {"a.py": second + first}).hunks


@pytest.mark.parametrize("needed", ["RATE = 2\n", "from shop import RATE\n"])
@pytest.mark.parametrize("is_there", [False, True])
def test_a_function_moves_freely_only_to_a_file_that_has_its_names(repo, needed, is_there):
    price, target = "def price(n):\n    return n * RATE\n", needed if is_there else "x = 1\n"
    repo.commit({"a.py": needed + price, "b.py": target})
    hunks = assess_staged(repo, {"a.py": needed, "b.py": target + price}).hunks
    assert bool(hunks) != is_there
