"""Rare forms in which a comment runs, or text looks like a comment or like layout."""

import pytest

from jitguard.source.file_diff import diff_of
from jitguard_train.studies.texts import changed_file

CGO = '// Package a.\npackage a\n\n// int f() { return 1; }\nimport "C"\n\n// So.\nvar b int\n'
SCRIPT = '# /// script\n# dependencies = ["a"]\n# ///\n# So.\nx = 1\n'
USAGE = '#!/bin/python\n"""Usage: a\n\nb\n"""\ndef f():\n    """So."""\nparse(__doc__)\n'
ROUTE = '<?php\n/**\n * So.\n * @param int $a\n * @Route(\n *   "/b"\n * )\n */\nf();\n'
JSX = "// So.\nx = (\n<p>\n // text\n {/* Note. */}\n <a\n  // Why.\n />\n</p>\n);\n"
VUE = "<template>\n  <p>\n    // text\n  </p>\n</template>\n<script>\n// So.\n</script>\n"
PAGE = "<script>\ns = 'a <!-- text -->'\n</script>\n<!-- So. -->\n"
TOP = "<p style=color:#fff>It's</p>\n<?php\n$a = 'b #text';\n// So.\n"

LOGIC = [
    ("a.php", TOP, "fff", "000"),
    ("a.php", TOP, "text", "other"),
    ("a.php", "<?php\nf();\n", "<?php", "\n<?php"),
    ("a.php", ROUTE, "/b", "/c"),
    ("a.php", '<?php\n/** @Route("/a") */\nf();\n', "/a", "/b"),
    ("a.php", "<?php\n/** @ORM\\Id */\nf();\n", "@ORM\\Id", ""),
    ("a.go", CGO, "1", "2"),
    ("a.go", 'package a\n/*\nint a;\n*/\nimport "C"\n', "int", "long"),
    ("a.py", "# coding: latin-1\nx = 1\n", "latin-1", "utf-8"),
    ("a.rb", "#!/bin/ruby\n# -*- coding: big5 -*-\n", "big5", "gbk"),
    ("a.py", SCRIPT, '"a"', '"b"'),
    ("a.py", USAGE, "\nb", "\nc"),
    ("a.py", 'def f():\n    """A."""\nshow(f.__doc__)\n', "A.", "B."),
    ("a.py", "#!/bin/python\nx = 1\n", "\n", "\r\n"),
    ("a.pl", "s/a #b/c/;\n", "#b", "#d"),
    ("a.pl", "$a =~ s{a}{ #b};\n", "#b", "#d"),
    ("a.pl", "@a = qw(a #b);\n", "#b", "#d"),
    ("a.pl", "$a = q{\n{a}\n# b\n};\n", "# b", "# d"),
    ("a.pl", "split / #b/;\n", "#b", "#d"),
    ("a.rb", "split /a #b/\n", "#b", "#d"),
    ("a.rb", "split /a b/\n", "a b", "a  b"),
    ("a.rb", "x = %q(a (b) # c)\n", "# c", "# d"),
    ("a.awk", "/a #b/ { print }\n", "#b", "#d"),
    ("a.ex", "x = ~r/a #b/\n", "#b", "#d"),
    ("a.ex", "x = ~s(a b)\n", "a b", "a  b"),
    ("a.py", 'x = f"{d["#a"]}"\n', "#a", "#b"),
    ("a.py", "x = rf'{d['a b']}'\n", "a b", "a  b"),
    ("a.js", "if (a) /x y/.test(b);\n", "x y", "x  y"),
    ("a.jsx", JSX, "text", "other"),
    ("a.tsx", "x = <p>a // text</p>;\n", "text", "other"),
    ("a.vue", VUE, "text", "other"),
    ("Dockerfile", "ENV A=b #c\n", "#c", "#d"),
    ("Makefile", "a:\n\tsed s/a\\ b/ #c/\n", "#c", "#d"),
    ("a.sql", "select 'a\\' -- b';\n", "-- b", "-- c"),
    ("a.html", PAGE, "text", "other"),
    ("a.yml", "a: b\n  c\n", "b\n", "b\n\n"),
    ("a.tf", 'a = "${join(" ", b)}"\n', '" "', '""'),
    ("a.tf", 'a = "%{ if b == "#" }x%{ endif }"\n', "x%", "y%"),
    ("a.nix", 'a = "${f "#a"}";\n', "#a", "#b"),
    ("a.jl", 'a = "$(join(b, " #a"))"\n', "#a", "#b"),
    ("a.ps1", '$a = "$(f " #a")"\n', "#a", "#b"),
    ("a.dart", "var a = '${b['c d']}';\n", "c d", "c  d"),
    ("a.php", '<?php\n$a = "{$b["c d"]}";\n', "c d", "c  d"),
    ("a.sh", 'echo "${a:-" #b"}"\n', "#b", "#c"),
    ("a.sh", "cat <<EOF\na\nEOF\nrm b\n", "\nEOF", "\nEOF "),
    ("a.sh", "cat <<EOF\n EOF\n# a\nEOF\n", "# a", "# b"),
    ("a.rb", "a = <<~EOF\nb\nEOF\nc\n", "\nEOF", "\nEOF "),
    ("a.sh", "#!/bin/bash\na\n", "#!", "# Copyright\n#!"),
    ("a.py", "# coding: latin-1\nx = 1\n", "# c", "# A\n# B\n# c"),
    ("a.xml", '<?xml version="1.0"?>\n<a/>\n', "<?", "<!-- Copyright -->\n<?"),
    ("a.css", '@charset "utf-8";\n', "@", "/* Copyright */\n@"),
    ("Dockerfile", "# syntax=a\nFROM b\n", "# s", "# Copyright\n# s"),
    ("a.vue", '<template lang="pug">\np a\np b\n</template>\n', "p b", "  p b"),
    ("a.svelte", "<style lang='sass'>\np\nb\n</style>\n", "\nb", "\n  b"),
    ("Package.swift", "// swift-tools-version:5.9\nimport A\n", "5.9", "6.0"),
    ("a.go", "package a\n\n//+kubebuilder:rbac:verbs=get\nfunc f() {}\n", "get", "delete"),
    ("a.js", "//= require a\n//= require b\nf()\n", "//= require a\n", ""),
    ("a.css", "/*\n *= require a\n */\n", "require a", "require b"),
    ("a.js", "/**\n * @jest-environment node\n */\nf()\n", "node", "jsdom"),
    ("a.js", "a = /*#__PURE__*/ f()\n", "/*#__PURE__*/ ", ""),
    ("a.rb", "# -*- frozen_string_literal: true -*-\nx = 1\n", "true", "false"),
]
LAYOUT = [
    *(
        (path, text, "So.", "Thus.")
        for path, text in [
            *(("a.go", CGO), ("a.py", SCRIPT), ("a.py", USAGE), ("a.jsx", JSX), ("a.vue", VUE)),
            *(("a.php", ROUTE), ("a.php", TOP), ("a.html", PAGE)),
            ("a.py", 'def f():\n    """So."""\ng.__doc__ = f.__doc__\n'),
            ("a.py", 'x = f"{{{a}" + "}"  # So.\n'),
            ("a.pl", "$s = $h{y} // $q / 2; # So.\n"),
            ("a.pl", "f() if /(y|n)/ and s/'//; # So.\n"),
            ("a.pl", "s:/:.:g; # So.\n"),
            ("a.rb", "x = a / b # So. Or a/c.\n"),
            ("a.tsx", "f = <T,>(a: T) => a;\n// So.\nx = <p>a</p>;\n"),
            ("Makefile", "A = b # So.\na:\n\t# So.\n\tb\n"),
        ]
    ),
    ("a.sh", "#!/bin/sh\na\n", "sh\n", "sh\n# Copyright\n"),
    ("a.xml", "<a/>\n", "<a", "<!-- Copyright -->\n<a"),
    ("a.py", "x = 1  # type: ignore\n", "  # type: ignore", ""),
    ("a.js", "//TODO: more\n//https://a.org\nf()\n", "more\n//https://a", "less\n//https://b"),
    ("a.yml", "# max_size: 1\na: b\n", "1", "2"),
    ("a.vue", '<script lang="ts">\nf()\n</script>\n', "f()", "  f()"),
    ("a.go", CGO, "Package a.", "Package a does it."),
    ("a.php", ROUTE, "int", "float"),
    ("a.jsx", JSX, "Note.", "Other."),
    ("a.jsx", JSX, "Why.", "Other."),
    ("a.py", "# -*- coding: utf-8 -*-\nx = 1\n", "# -*- coding: utf-8 -*-\n", ""),
    ("a.yml", "a:\n  b: 1\n  c:\n  - d\n", "\n", "\n\n"),
]


def is_logic(path, before, after):
    assert before != after
    edits = diff_of(changed_file(path, before.encode(), after.encode())).edits
    return any(edit.is_logic for edit in edits)


@pytest.mark.parametrize(("path", "text", "old", "new"), LOGIC)
def test_it_is_logic_both_ways(path, text, old, new):
    assert is_logic(path, text, text.replace(old, new))
    assert is_logic(path, text.replace(old, new), text)


@pytest.mark.parametrize(("path", "text", "old", "new"), LAYOUT)
def test_its_neighbour_is_not(path, text, old, new):
    assert not is_logic(path, text, text.replace(old, new))
