"""Labels read lines as scoring does."""

import json

import pytest

LONG = "total = add_up(every_single_order, with_tax=True)"


def notebook(code, output):
    cell = {"cell_type": "code", "outputs": [output], "source": ["import a\n", code]}
    return json.dumps({"cells": [cell]}, indent=1)


def blamed(repo):
    [fix] = repo.json("label", "HEAD")["fixes"]
    return fix["inducing"]


@pytest.mark.parametrize(
    ("path", "text", "good", "bad"),
    [
        ("a.py", "names = the_whole_line_of_text.split({})\n", '", "', '","'),
        ("a.py", 'query = """\nselect\n{}\nfrom b\n"""\n', "# a", "# b"),
        ("a.py", f"for a in b:\n    f(a)\n{{}}{LONG}\n", "", "    "),
        ("a.go", "package a\n\nconst b = `\nGET /*\n`\n\nvar c = {}\n", "2", "3"),
        ("a.c", "if (p) {{\n  use(p);\n{}\n", "}\nfree(p);", "  free(p);\n}"),
        ("a.sh", "run '{0}(a)'\nwait\nrun '{0}(b)'\n", "\\$", "$"),
        ("Makefile", "all:\n\tcc {} a.c\n", "-O2", "-Ofast"),
        ("a.sh", 'rm -rf "$the_folder_of_the_build"{}/objects\n', "", " "),
    ],
    ids=range(8),
)
def test_a_fix_that_looks_like_layout_is_traced(repo, path, text, good, bad):
    repo.commit({path: text.format(good)})
    culprit = repo.commit({path: text.format(bad)})
    repo.commit({path: text.format(good)}, "Fix it")
    assert blamed(repo) == [culprit]


def test_a_stray_bracket_is_traced_beside_sorted_imports_and_wrapped_lines(repo):
    text = "from a import {}\n\nx = {}\n\ncall({})\n"
    repo.commit({"a.py": text.format("c, b", "a + b", "one, two")})
    culprit = repo.commit({"a.py": text.format("c, b", "a + b * limit", "one, two")})
    repo.commit({"a.py": text.format("b, c", "(a + b) * limit", "\n  one,\n  two\n")}, "Fix it")
    [fix] = repo.json("label", "HEAD")["fixes"]
    assert [candidate["commit"] for candidate in fix["candidates"]] == [culprit]


def test_a_fix_that_only_breaks_a_line_elsewhere_blames_nobody(repo):
    repo.commit({"a.py": "x = (\n    a and\n    b\n)\n"})
    repo.commit({"a.py": "x = (\n    a\n    and b\n)\n"}, "Fix it")
    assert blamed(repo) == []


def test_a_formatter_is_not_blamed(repo):
    culprit = repo.commit({"a.py": "call('one', 2)\n"})
    repo.commit({"a.py": 'call(\n    "one",\n    2,\n)\n'})
    repo.commit({"a.py": 'call(\n    "one",\n    3,\n)\n'}, "Fix it")
    assert blamed(repo) == [culprit]


def test_a_notebook_is_blamed_for_its_code_and_not_its_output(repo):
    repo.commit({"a.ipynb": notebook("x = 1", "first")})
    culprit = repo.commit({"a.ipynb": notebook("x = 2", "first")})
    repo.commit({"a.ipynb": notebook("x = 2", "second")})
    repo.commit({"a.ipynb": notebook("x = 3", "third")}, "Fix it")
    assert blamed(repo) == [culprit]
