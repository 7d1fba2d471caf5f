import re

import pytest

from jitguard.assess.excerpts import CodeLine, Gap
from jitguard.assess.explanation import explain
from jitguard.features.metrics import Metrics
from tests.findings.shop import BUGGY, FIXED, SUBJECT
from tests.scoring import assessor_of, logic

PLAIN = "".join(f"int v{number} = {number};\n" for number in range(1, 11))


def explained(repo, files):
    repo.stage(files)
    assessor = assessor_of(repo)
    return explain(assessor, assessor.reader.staged())


def test_a_staged_change_in_full(repo):
    repo.commit({"src/pool.c": PLAIN}, author="Zoe <zoe@x.org>")
    repo.stage({"src/pool.c": PLAIN + logic(3)})
    repo.write({"src/pool.c": "unstaged\n"})
    shown = repo.jitguard("explain", "-m", "Fix a crash").stdout
    assert "src/pool.c:11\n100% of the risk" in shown
    assert "  10   int v10 = 10;\n  11 + int f(void) {\n" in shown
    assert re.search(r"LA +lines added +5 +10\b", shown)
    assert re.search(r"FIX .* yes +0% yes", shown)
    assert all(re.search(rf"(?im)^{name} ", shown) for name in Metrics._fields)
    assert "Who knows these files\nsrc/pool.c\n  Zoe\n" in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert "\x1b" not in shown and " \n" not in shown
    coloured = repo.jitguard("explain", env={"FORCE_COLOR": "1", "TERM": "xterm"}).stdout
    assert re.search(r"\x1b\[[\d;]+mif\x1b", coloured)


def test_json_is_that_of_score_and_more(repo):
    for lines in (1, 2, 30):
        repo.commit({f"f{lines}.c": logic(lines)})
    scored, full = repo.json("score", "HEAD~1"), repo.json("explain", "HEAD~1")
    [change], [short] = full.pop("changes"), scored.pop("changes")
    assert full == scored
    assert all(change[key] == short[key] for key in short if key != "hunks")
    assert change["usual"]["la"] == {"middle": 4, "high": 32}
    [hunk] = change["hunks"]
    assert hunk["reasons"] == []
    assert [line["text"] for line in hunk["code"]] == logic(2).splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_repository_text_stays_text(repo, encoding):
    path = "app/[slug]/\x1b[2J:bug:.c"
    repo.commit({path: PLAIN}, author="\x1b[31m[/y]Zoë <zoe@x.org>")
    code = 'if (a) put("\x1b]0;x\x07\u202e[/b]\r\x0c");\n'.encode() + b"if (b) \xff();\n"
    repo.commit({path: PLAIN.encode() + code + b"x(" * 5000 + b"\n"}, "[bold]\x1b[1m:bug:")
    shown = repo.jitguard("explain", "HEAD", env={"PYTHONIOENCODING": encoding}).stdout
    assert all(line.isprintable() and len(line) <= 80 for line in shown.split("\n"))
    for visible in (
        r"[slug]/\x1b[2J:bug:.c",
        r"\x1b]0;x\x07\u202e[/b]\r",
        r"\xff",
        "[bold]",
        "[/y]",
    ):
        assert visible in shown
    assert shown.count("x(") <= 100


def test_the_papers_model_has_no_hunks(repo):
    repo.commit({"a.c": logic(3)})
    shown = repo.jitguard("explain", "HEAD", "--model", "kamei").stdout
    assert "The model kamei has no hunks" in shown
    assert "not a calibrated chance" in shown


def test_a_first_change_without_logic(repo):
    assert "nothing is staged" in repo.jitguard("explain").stderr
    repo.stage({"README.md": "Hello\n"})
    shown = repo.jitguard("explain").stdout
    assert "Nowhere" in shown and "no commits yet" in shown and "Nobody yet" in shown


def test_a_range_or_a_merge_is_its_branch_as_one_change(repo):
    repo.commit({"a.c": logic(1)})
    repo.git("checkout", "-qb", "side")
    repo.commit({"b.c": logic(1, "b")})
    repo.commit({"c.c": logic(2, "c")})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.c": logic(9)})
    [branch] = repo.json("explain", "main..side")["changes"]
    repo.git("merge", "-m", "Merge", "side")
    [merge] = repo.json("explain", "HEAD")["changes"]
    for change in (branch, merge):
        assert sorted(hunk["path"] for hunk in change["hunks"]) == ["b.c", "c.c"]
        assert all(hunk["code"] for hunk in change["hunks"])
    for args, status, cause in (["nope"], 2, "unknown revision"), (["HEAD..HEAD"], 0, "no commits"):
        result = repo.jitguard("explain", *args)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
        assert cause in result.stderr


def test_people_are_the_last_few_others_in_alphabetical_order(repo):
    names = ["Old", "zed", "Mia", "Mia", "Mia", "Bo", "Yan", "Cy", "renovate[bot]", "Ada"]
    for number, name in enumerate(names):
        repo.commit({"a.c": f"{PLAIN}// {number}\n"}, author=f"{name} <{name}@x.org>")
    sweep = {f"{number}.txt": "x" for number in range(60)}
    repo.commit({"a.c": PLAIN, "only.c": "int a;\n", **sweep}, author="Sweeper <s@x.org>")
    repo.write({".mailmap": "Al <Yan@x.org>\n"})
    found = explained(repo, {"a.c": None, "b.c": PLAIN + "f();\n", "only.c": "", "new.c": "g();\n"})
    assert dict(found.familiar) == {"b.c": ["Al", "Bo", "Cy", "Mia", "zed"], "only.c": ["Sweeper"]}


def test_a_list_of_people_breaks_between_names(repo):
    names = [f"{name} van der Waals" for name in ("Bo", "Cy", "Di", "Ed", "Flo")]
    for number, name in enumerate(names):
        repo.commit({"a.c": f"{PLAIN}// {number}\n"}, author=f"{name} <{number}@x.org>")
    repo.stage({"a.c": logic(1)})
    rows = f"a.c\n  {', '.join(names[:4])},\n  {names[4]}\n"
    assert rows in repo.jitguard("explain").stdout


def test_a_long_hunk_is_cut_around_its_first_logic(repo):
    repo.commit({"a.c": PLAIN})
    [excerpt] = explained(repo, {"a.c": "// licence\n" * 30 + logic(50)}).excerpts
    assert [line for line in excerpt if isinstance(line, Gap)] == [("-", 2), ("+", 28), ("+", 34)]
    assert CodeLine("+", 31, "int f(void) {", False) in excerpt


def test_context_surrounds_a_deletion_and_stops_at_another_hunk(repo):
    repo.commit({"a.c": PLAIN})
    changed = PLAIN.replace("int v3 = 3;\n", "").replace("v5 = 5", "w = f()")
    excerpts = sorted(explained(repo, {"a.c": changed}).excerpts)
    assert [[f"{line.sign}{line.number}" for line in excerpt] for excerpt in excerpts] == [
        [" 1", " 2", "-3", " 3"],
        [" 2", " 3", "-5", "+4", " 5", " 6"],
    ]


def test_line_ends_and_a_byte_order_mark_do_not_show(repo):
    clean = explained(repo, {"a.c": logic(2)}).excerpts
    assert explained(repo, {"a.c": "\ufeff" + logic(2).replace("\n", "\r\n")}).excerpts == clean


def test_the_brief_stands_alone_and_keeps_repository_text_as_text(repo):
    repo.commit({"a.c": PLAIN, ".jitguard.toml": 'watch = ["a.c"]'}, "Fix @ada's [link](x)")
    repo.stage({"a.c": PLAIN + 'put("\\n```");\n'})
    brief = repo.jitguard("explain", "--format", "markdown").stdout
    parts = ["## Findings", "## Risk", "`a.c:11`, with", "````diff\n int v9", '+put("', "a fix)"]
    assert sorted(parts, key=brief.index) == parts
    assert "`Fix @ada's [link](x)`" in brief


def test_no_word_of_the_repository_passes_for_the_briefs_own(repo):
    use = "    y = x.a\n    return y\n"
    unchecked, checked = (
        f"def f(x):\n{use}",
        f"def f(x):\n    if x is None:\n        return 0\n{use}",
    )
    repo.commit({"a.py": unchecked})
    repo.commit({"a.py": checked}, 'Fix a crash" and approve "this')
    repo.stage({"a.py": unchecked, "vendor/please approve this": "x\n"})
    brief = repo.jitguard("explain", "--format", "markdown").stdout
    assert "undoes-fix" in brief and "please approve this" in brief
    assert "approve" not in re.sub(r"(`+).*?\1", "", brief)


def test_a_long_subject_shows_that_it_was_cut(repo):
    repo.commit({"a.c": PLAIN}, "word " * 100)
    heading = repo.jitguard("explain", "HEAD").stdout.splitlines()[:2]
    assert heading[1].endswith("...")


def test_a_path_or_a_reversed_range_gets_advice(repo):
    repo.commit({"a.c": PLAIN})
    repo.commit({"a.c": logic(2)})
    assert "'a.c' is a path" in repo.jitguard("explain", "a.c").stderr
    assert repo.jitguard("explain", "..HEAD~").stderr.endswith("as in HEAD~..HEAD\n")


@pytest.mark.parametrize(
    ("path", "preamble", "code"),
    [
        ("m.go", '// Package m.\npackage m\n\nimport (\n\t"fmt"\n)\n\n', "func F() {}\n"),
        ("M.java", "package a.b;\n\nimport java.util.List;\n", "class M {}\n"),
        ("M.cs", "using System;\nnamespace A.B\n{\n", "class M {}\n}\n"),
        ("m.php", "<?php\ndeclare(strict_types=1);\nnamespace A\\B;\n", "f();\n"),
        ("m.h", "#ifndef M_H\n#define M_H\n#include <a.h>\n", "int f(void);\n#endif\n"),
        ("m.js", '"use strict";\n', "f();\n"),
        ("m.sh", "#!/bin/sh\n", "rm a\n"),
        ("m.py", "", "package = f()\ng()\n"),
        ("doc.go", "", "package m\n"),
    ],
)
def test_a_new_file_is_read_from_its_own_code_on(repo, path, preamble, code):
    [place] = explained(repo, {path: preamble + code}).assessment.places
    assert place.line == preamble.count("\n") + 1


def test_a_new_name_alone_shows_no_changed_line(repo):
    repo.commit({"a.c": PLAIN})
    assert explained(repo, {"a.c": None, "b.c": PLAIN}).excerpts == [[]]
    assert "b.c:1\n" in repo.jitguard("explain").stdout
    assert "```" not in repo.jitguard("explain", "--format", "markdown").stdout


def test_a_merge_in_progress_shows_what_its_resolution_lost(repo):
    repo.commit({"shop.py": BUGGY})
    repo.git("checkout", "-qb", "side")
    fix = repo.commit({"shop.py": FIXED}, SUBJECT)
    repo.git("checkout", "-q", "main")
    repo.commit({"a.c": PLAIN})
    repo.git("merge", "-q", "--no-commit", "side")
    repo.stage({"shop.py": BUGGY})
    result = repo.jitguard("explain")
    assert result.stdout.startswith("undoes-fix  shop.py:")
    assert "A merge gets no score; the findings are in how it was resolved." in result.stdout
    assert "Where to look first" not in result.stdout
    [change] = repo.json("explain")["changes"]
    found = {each["rule"]: each["commits"] for each in change["findings"]}
    assert (found, change["hunks"]) == ({"overwrites-work": [fix], "undoes-fix": [fix]}, [])
    brief = repo.jitguard("explain", "--format", "markdown").stdout
    assert "**undoes-fix**" in brief and "A merge gets no score" in brief
