import pytest

from jitguard.source.file_diff import diff_of
from jitguard_train.studies.texts import changed_file

FILLER = "\n".join(f"line {n}" for n in range(30))


def around(start, end):
    """An edit far from both ends of a string or comment."""
    return lambda line: f"{start}\n{FILLER}\n{line}\n{FILLER}\n{end}"


def both(wrap, before, after):
    return wrap(before), wrap(after)


LOGIC = [
    ("a.py", 's.split(",")', 's.split(";")'),
    ("a.py", 's.split(", ")', 's.split(",")'),
    ("a.py", "a = (b,)", "a = (b)"),
    ("a.py", "a[b,]", "a[b]"),
    ("a.py", "f((a, b))", "f(a, b)"),
    ("a.py", "assert a, b", "assert (a, b)"),
    ("a.py", "x = (a + b) * c", "x = a + b * c"),
    ("a.py", "x = a - (b - c)", "x = a - b - c"),
    ("a.py", "x = (-a) ** 2", "x = -a ** 2"),
    ("a.py", "x = (a < b) < c", "x = a < b < c"),
    ("a.py", "x = not (a or b)", "x = not a or b"),
    ("a.py", "x = f()", "x = f"),
    ("a.py", "y = (a + b) @ c", "y = a + b @ c"),
    ("a.py", "x = a, b", "x = a,\nb"),
    ("a.c", 's = "\\x1" "B";', 's = "\\x1B";'),
    ("a.c", "#define A \\\n  a; b;", "#define A \\\n  a;\n  b;"),
    ("a.py", 'x = ["a", "b"]', 'x = ["a" "b"]'),
    ("a.py", 'x = f"{a}"', 'x = "{a}"'),
    ("a.py", 'x = r"\\n"', 'x = "\\n"'),
    ("a.py", "x = 1.0", "x = 1"),
    ("a.py", "for a in b:\n  f(a)\n  done()", "for a in b:\n  f(a)\ndone()"),
    ("a.py", "if a:\n\tf()\ng()", "if a:\n\tf()\n\tg()"),
    ("a.py", "if a: f()\ng()", "if a: f(); g()"),
    ("a.py", 'run(\n    """a b"""\n)', 'run(\n    """a c"""\n)'),
    ("a.py", *both(around('q = """', '"""'), "# one", "# two")),
    ("a.py", *both(around('run(\n"""', '"""\n)'), "a", "a\n")),
    ("a.py", "import a", "import a\nimport b"),
    ("a.py", "from a import b", "from c import b"),
    ("a.py", "import a\nimport b", "import b\nimport a"),
    ("a.py", "import b\npatch()\nimport a", "import a\npatch()\nimport b"),
    ("a.c", "if (a)\n  b();", "if (a);\n  b();"),
    ("a.c", "use(p);\nfree(p);", "free(p);\nuse(p);"),
    ("a.c", "if (a) {\n  b();\n  c();\n}", "if (a) {\n  b();\n}\nc();"),
    ("a.c", "x = a - -b;", "x = a--b;"),
    ("a.c", "#define A(x) x", "#define A (x) x"),
    ("a.c", "#define A(x) (x)", "#define A(x) x"),
    ("a.c", "#define A a; \\\n  b;", "#define A a;\n  b;"),
    ("a.c", "#define A a; \\\n  b;", "#define A a; \\\n\n  b;"),
    ("a.c", "x = 'a';", 'x = "a";'),
    ("a.c", "#include <a>\n#include <b>\nc();", "#include <a>\n/*\n#include <b>\n*/\nc();"),
    ("a.c", "x = 010;", "x = 10;"),
    ("a.c", f"a();\n{FILLER}\nb();", f"a();\n/*\n{FILLER}\n*/\nb();"),
    ("a.cc", *both(around('s = R"x(', ')x";'), "// one", "// two")),
    ("A.java", *both(around('s = """', '""";'), "a", "  a")),
    ("a.js", "r = /[0-9]{1,3}/;", "r = /[0-9]{13}/;"),
    ("a.js", "x = `${a} 'b'`;", 'x = `${a} "b"`;'),
    ("a.js", "r = /a b/;", "r = /a  b/;"),
    ("a.js", "function f() {\n  return a;\n}", "function f() {\n  return\n  a;\n}"),
    ("a.js", "a = b;\n[c] = d;", "a = b\n[c] = d;"),
    ("a.js", "f = () => ({ a });", "f = () => { a };"),
    ("a.js", "while (a())\n  b();", "while (a());\n  b();"),
    ("a.js", "x = [a, , b];", "x = [a, b];"),
    ("a.js", "import { a } from 'a';", "import a from 'a';"),
    ("a.js", "import 'b';\nimport 'a';", "import 'a';\nimport 'b';"),
    ("a.js", *both(around("s = `${a.map(b => `", "`)}`;"), "// one", "// two")),
    ("a.jsx", "x = <p><b>a</b> c</p>;", "x = <p><b>a</b>c</p>;"),
    ("a.jsx", "x = <p>\n  a, b\n</p>;", "x = <p>\n  a,b\n</p>;"),
    ("a.jsx", "x = <p>\n  http://a\n</p>;", "x = <p>\n  http://b\n</p>;"),
    ("a.go", "//go:build linux\npackage a", "//go:build darwin\npackage a"),
    ("a.go", *both(around("const s = `", "`"), "/* one */", "/* two */")),
    ("a.rs", "fn f() -> T {\n    a\n}", "fn f() -> T {\n    a;\n}"),
    ("a.rs", "let a = (b,);", "let a = (b);"),
    ("a.rs", *both(around('let s = r#"', '"#;'), '" // one', '" // two')),
    ("a.sh", 'rm -rf "$d"/build', 'rm -rf "$d" /build'),
    ("a.sh", 'echo "$d"', "echo '$d'"),
    ("a.sh", "a=1", "a = 1"),
    ("a.sh", "echo ${#a}", "echo ${#b}"),
    ("a.sh", "run \\\n  -a", "run \\\n  # why\n  -a"),
    ("a.sh", "#!/bin/sh\na", "#!/bin/bash\na"),
    ("a.sh", *both(around("cat <<EOF", "EOF"), "# one", "# two")),
    ("a.rb", "f -1", "f - 1"),
    ("a.rb", *both(around("s = <<~SQL", "SQL"), "# one", "# two")),
    ("a.php", "<?php\n#[A]\nf();", "<?php\n#[B]\nf();"),
    ("a.sql", "select 'a -- b';", "select 'a -- c';"),
    ("a.css", "a .b { top: 0 }", "a.b { top: 0 }"),
    ("a.css", "a { b: url(//a/*) }", "a { b: url(//a/*b) }"),
    ("a.json", '{"a": [1]}', '{"a": [1,]}'),
    ("a.yml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ("a.yml", "a: no", 'a: "no"'),
    ("a.yml", "a: b#c", "a: b#d"),
    ("a.yml", "run: |\n  a\n  # one\nb: 1", "run: |\n  a\n  # two\nb: 1"),
    ("a.toml", *both(around('a = """', '"""'), "# one", "# two")),
    ("a.ini", "a = b ; c", "a = b ; d"),
    ("a.properties", "a=b", "a=b "),
    ("a.xml", "<a>b c</a>", "<a>bc</a>"),
    ("a.html", "<!-- {{ a }} -->", "<!-- {{ b }} -->"),
    ("a.html", *both(around("<pre>", "</pre>"), "a", " a")),
    ("Makefile", "a:\n\tb", "a:\n    b"),
    ("Dockerfile", "# syntax=a\nFROM b", "# syntax=c\nFROM b"),
    ("a.m", "#import <A.h>\nx = a\n% b;", "#import <A.h>\nx = a\n% c;"),
    ("a.m", "x = [a -b];", "x = [a - b];"),
    ("a.unheard-of", "# one", "# two"),
    ("a.unheard-of", "a", " a"),
]
FORMATTING = [
    ("a.py", "x = 'a'  # one", 'x = "a"  # two'),
    ("a.py", "f(a, b)", "f(\n    a,\n    b,\n)"),
    ("a.py", "x = a and \\\n    b", "x = (\n    a\n    and b\n)"),
    ("a.py", "if (a): f(); g()", "if a:\n    f()\n    g()"),
    ("a.py", "if a:\n  if b:\n    f()\n  g()", "if a:\n    if b:\n        f()\n    g()"),
    ("a.c", "#define A a; b;", "#define A \\\n  a; \\\n  b;"),
    ("a.js", "f(a => 'b')\ng({'c': 1})", 'f((a) => "b");\ng({\n  c: 1,\n});'),
    ("a.ts", "let a: B<C<D>>\nf(): void\ng()", "let a: B<\n  C<D>,\n>;\nf(): void;\ng();"),
    ("a.js", "x = a && b || c", "x = (a && b) || c;"),
    ("a.jsx", "x = <p a='b'>c d</p>;", 'x = (\n  <p a="b">\n    c\n    d\n  </p>\n);'),
    ("a.go", "func f() {\nif (a) { b(); }\n}", "func f() {\n\tif a {\n\t\tb()\n\t}\n}"),
    ("a.rs", "match a {\n B => c(|d| e),\n}", "match a {\n B => {\n c(|d| {\n e\n })\n }\n}"),
]
LAYOUT = [
    ("a.py", "def f():\n    return 1", "def f():\n    r'''One.\n\n    So.\n    '''\n    return 1"),
    ("a.py", *both(around('def f():\n    """', '"""'), "x = 1", "x = 2")),
    ("a.c", "if(a){b();}", "if (a)\n{\n\tb();\n}"),
    ("a.c", "a();\nb();", "a();\r\nb();\r"),
    ("a.c", "a();", "\ufeffa();"),
    ("a.c", *both(around("/*", "*/"), "free(p);", "use(p);")),
    ("a.js", "x = a / b // one / two", "x = a / b // three"),
    ("a.rs", "fn f<'a>(b: &'a T) {} // one", "fn f<'a>(b: &'a T) {} /* a /* b */ c */"),
    ("a.kt", "f(a,b)", "f(\n    a, b\n)"),
    ("a.sh", "if a; then\nb # one\nfi", "if a; then\n  b # it's two\nfi"),
    ("a.rb", "x = 1", "=begin\na note\n=end\nx = 1"),
    ("a.pm", "1;", "1;\n\n=head1 NAME\n\nA note\n\n=cut"),
    ("a.lua", "x = 1", "--[[\na note\n]]\nx = 1"),
    ("a.ml", "let x = 1", "let x = 1\n(* a note *)"),
    ("a.ex", "defmodule A do\nend", 'defmodule A do\n  @moduledoc """\n  A note.\n  """\nend'),
    ("a.php", "<?php\n$x = 1;", "<?php\n# a note\n$x = 1;"),
    ("a.sql", "select a, b from c;", "/* why */\nselect a,\n  b\nfrom c; -- so"),
    ("a.css", "a{top:0;}", "a {\n  top: 0; /* why */\n}"),
    ("a.json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}'),
    ("a.yml", "a: it's\nb: 1", "a: it's\n\n# why\nb: 1 # so"),
    ("a.yml", "a: |\n  b\nc: 1", "a: |\n  b\n# why\nc: 1"),
    ("a.toml", "a=[1,2]", "a = [\n  1, 2\n] # why"),
    ("a.ini", "a = b", "; why\na = b"),
    ("a.xml", "<a>\n<b/>\n</a>", "<a>\n  <!-- why\n  so -->\n  <b/>\n</a>"),
    ("a.vue", "<template>\n<p/>\n</template>", "<template>\n<!-- why -->\n<p/>\n</template>"),
    ("a.razor", "<p>@a</p>", "@* why *@\n<p>@a</p>"),
    ("a.j2", "{{ a }}", "{# why #}\n{{ a }}"),
    ("Makefile", "a:\n\tb", "# why\na:\n\tb"),
    ("Dockerfile.dev", "RUN a \\\n b", "RUN a \\\n  # why\n  b"),
    ("a.m", "x = a';\n% one", "x = a'; % it's\n% two"),
    ("a.m", "// one\nx = a % b;", "// two\nx = a % b;"),
    ("tool", "#!/usr/bin/env python3\nx = 1", "#!/usr/bin/env python3\nx=1  # why"),
    ("a.unheard-of", "a\nb", "a\n\nb"),
    ("a.py", "f(a, b)", "f(\n    a,\n    b\n)"),
    ("a.js", "f(a,b)", "f(\n  a, b\n)"),
]


def edits_of(path, before, after):
    return diff_of(changed_file(path, f"{before}\n".encode(), f"{after}\n".encode())).edits


def names(cases):
    return [f"{number}-{path}" for number, (path, _, _) in enumerate(cases)]


@pytest.mark.parametrize(("path", "before", "after"), LOGIC, ids=names(LOGIC))
def test_logic_that_looks_like_layout(path, before, after):
    assert any(edit.is_logic for edit in edits_of(path, before, after))
    assert any(edit.is_logic for edit in edits_of(path, after, before))


@pytest.mark.parametrize(("path", "before", "after"), LAYOUT, ids=names(LAYOUT))
def test_layout_that_looks_like_logic(path, before, after):
    assert {edit.is_logic for edit in edits_of(path, before, after)} == {False}


@pytest.mark.parametrize(("path", "before", "after"), FORMATTING, ids=names(FORMATTING))
def test_formatting_is_logic(path, before, after):
    edits = edits_of(path, before, after)
    assert all(edit.is_formatting for edit in edits)
    assert any(edit.is_logic for edit in edits)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.c", "use(p);\nfree(p);", "free(p);\nuse(p);"),
        ("a.c", "if (p) {\n  use(p);\n  free(p);\n}", "if (p) {\n  use(p);\n}\nfree(p);"),
        ("a.py", "x = (a + b) * c", "x = a + (b * c)"),
        ("a.py", "x = 'a(b|c)'", "x = 'ab|c'"),
        ("a.js", r"x = '\\.'", "x = '.'"),
        ("a.sh", "echo $a", r"echo \$a"),
        ("a.sh", "rm a b", "rm ab"),
    ],
    ids=range(7),
)
def test_no_formatter_moves_code_or_edits_a_word_or_a_string(path, before, after):
    assert not any(edit.is_formatting for edit in edits_of(path, before, after))


def test_one_edit_stands_out_among_rewrapped_lines():
    before = "".join(f"call{n}('a', {n})\n\n" for n in range(9))
    after = "".join(f'call{n}(\n    "a",\n    {n},\n)\n\n' for n in range(9))
    edits = edits_of("a.py", before, after.replace("4,", "-4,"))
    [edit] = (edit for edit in edits if not edit.is_formatting)
    assert b"    -4," in edit.hunk.added


def test_keys_outlast_a_formatter_but_not_an_edit_to_a_string():
    [edit] = edits_of("a.js", "if(a){f('b c')} // why", 'if (a) { f("b c"); }\nf("bc");')
    assert edit.old.keys() == edit.new.keys()[:1]
    assert b"bc" in edit.new.keys()[1]
    assert b"bc" not in edit.old.keys()[0]
