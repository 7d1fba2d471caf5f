"""The score, the rules and the records of fixes all read a file in the same way."""

import gc
import weakref
from dataclasses import replace

import pytest

from jitguard.git.repository import Repository
from jitguard.settings import Settings
from jitguard.source.file_diff import diff_of
from jitguard.source.reader import ChangeReader
from jitguard_train.studies.texts import changed_file
from tests.findings.shop import BUGGY, FIXED, SUBJECT, assessed

SHEBANG = "#!/usr/bin/env python3\n"
NOTE = "    # if the parcel is lost, raise an alarm with the carrier\n"


@pytest.mark.parametrize("path", ["shop.py", "bin/shop"])
def test_a_comment_that_a_fix_wrote_is_no_check(repo, path):
    noted = BUGGY.replace("    label =", NOTE + "    label =")
    repo.commit({path: SHEBANG + BUGGY})
    repo.commit({path: SHEBANG + noted}, SUBJECT)
    change = assessed(repo, {path: SHEBANG + BUGGY})
    assert (change.is_scored, change.findings) == (False, [])


@pytest.mark.parametrize("path", ["shop.py", "bin/shop"])
def test_a_check_that_becomes_a_comment_is_gone(repo, path):
    repo.commit({path: SHEBANG + BUGGY})
    fix = repo.commit({path: SHEBANG + FIXED}, SUBJECT)
    silenced = FIXED.replace("    if parcel", "    # if parcel").replace("    raise", "# raise")
    change = assessed(repo, {path: SHEBANG + silenced})
    assert change.is_scored
    assert [finding.commits for finding in change.findings] == [[fix]]


def test_each_version_is_fetched_once_and_only_if_needed():
    file, fetched = changed_file("shop.py", BUGGY.encode(), FIXED.encode()), []
    counted = replace(file, read_blob=lambda blob: fetched.append(blob) or file.read_blob(blob))
    diff = diff_of(counted)
    assert not fetched
    [edit], [passage] = diff.edits, diff.passages
    assert passage.hunks == [edit.hunk]
    assert diff.old_outline.function_at(edit.hunk.old_start).name == "ship"
    assert diff_of(counted).outline.function_at(edit.hunk.end).name == "ship"
    assert diff.new.code == diff.new.lines == FIXED.encode().splitlines()
    assert sorted(fetched) == sorted([file.old_blob, file.blob])


def test_a_run_of_commits_frees_each_diff_without_the_garbage_collector(repo):
    commits = [repo.commit({"shop.py": text}) for text in (BUGGY, FIXED, BUGGY)]
    diffs = []
    gc.disable()
    try:
        for change in ChangeReader(Repository(repo.path), Settings()).commits(commits):
            [file] = change.files
            assert diff_of(file).edits and diff_of(file).passages
            diffs.append(weakref.ref(diff_of(file)))
        assert [diff() for diff in diffs] == [None] * 3
    finally:
        gc.enable()
