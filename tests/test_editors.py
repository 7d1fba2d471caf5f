"""The blocks of docs/editors.md, on the command's real output."""

import json
import re
import shlex

import pytest

from tests.histories import quiet_start
from tests.recipes import blocks, need
from tests.repos import run
from tests.scoring import logic

PATH = "src/my pool.c"
QUICKFIX = (
    "call writefile([json_encode(map(filter(getqflist(), 'v:val.valid'), "
    "{_, e -> [fnamemodify(bufname(e.bufnr), ':p'), e.lnum, e.type, e.text]}))], $QUICKFIX)"
)


@pytest.fixture
def expected(repo):
    """A warning and a note in the work tree, as path, line, level and message."""
    quiet_start(repo)
    for number in range(8):  # so that a small change is elevated, and not high
        repo.commit({f"large{number}.c": logic(80, f"v{number}")})
    repo.commit({".jitguard.toml": 'watch = ["src/"]'})
    repo.write({PATH: logic(12)})
    [change] = repo.json("score", "--worktree")["changes"]
    [finding], [place] = change["findings"], change["hunks"]
    return [
        (PATH, finding["line"], "warning", f"{finding['message']} [watched-path]"),
        (PATH, place["line"], "note", "elevated risk"),
    ]


def quickfix(folder, tmp_path, script):
    (tmp_path / "vimrc").write_text(f"{script}\n{QUICKFIX}\nqall!\n")
    command = [need("vim"), "-Nes", "-u", "NONE", "-i", "NONE", "-S", tmp_path / "vimrc"]
    assert run(command, folder, {"QUICKFIX": str(tmp_path / "list")}, input="").returncode == 0
    return json.loads((tmp_path / "list").read_text())


def as_in_vim(repo, entries):
    return [[str(repo.path / path), line, level[0], text] for path, line, level, text in entries]


def test_vs_codes_matcher_reads_its_tasks_output(repo, expected):
    [task] = json.loads(*blocks("editors.md", "json"))["tasks"]
    pattern = task["problemMatcher"]["pattern"]
    groups = [pattern[name] for name in ("file", "line", "severity", "message")]
    lines = repo.jitguard(*task["args"]).stdout.splitlines()
    found = [re.match(pattern["regexp"], line).group(*groups) for line in lines]
    assert found == [tuple(map(str, entry)) for entry in expected]


@pytest.mark.posix
def test_vim_lists_them_from_any_folder(repo, tmp_path, expected, jitguard_on_the_path):
    [vimrc] = blocks("editors.md", "vim")
    assert quickfix(repo.path / "src", tmp_path, f"{vimrc}Jitguard") == as_in_vim(repo, expected)


@pytest.mark.posix
def test_reviewdogs_formats_which_are_vims_read_a_branch(repo, tmp_path, expected):
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    commit = repo.commit({})
    ours, theirs = map(shlex.split, blocks("editors.md", "sh")[-1].split("|"))
    (tmp_path / "lines").write_text(repo.jitguard(*ours[1:]).stdout)
    formats = ",".join(word.removeprefix("-efm=") for word in theirs if word.startswith("-efm="))
    script = f"let &errorformat = '{formats}'\ncgetfile ../lines"
    entries = [(*entry[:3], f"{entry[3]} (in {commit[:7]})") for entry in expected]
    assert quickfix(repo.path, tmp_path, script) == as_in_vim(repo, entries)
