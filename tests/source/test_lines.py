import json.decoder
import textwrap
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygments.lexers import PythonLexer
from pygments.token import Comment, String

from jitguard.source.file_diff import diff_of
from jitguard.source.languages import LANGUAGES
from jitguard.source.lines import as_written, read_file
from jitguard.source.sides import new_span, old_span
from jitguard_train.studies.texts import changed_file

SIGNS = [
    *"\"'`\\#/*{}()[]<>|;%$ \r\0",
    *('"""', "/*", "*/", "//", "${", "<<A", "A", "a: |", "  ", "<!--", "-->", "--[[", "]]", "x:"),
    *("<?", "?>", " q", " s", " f"),
]
LINES = st.lists(st.lists(st.sampled_from(SIGNS), max_size=4).map("".join), max_size=8)


def text_of(lines):
    return "".join(f"{line}\n" for line in lines).encode()


@given(LINES)
def test_every_line_keeps_its_place(lines):
    for syntax in LANGUAGES.values():
        reading = read_file(text_of(lines), syntax)
        assert len(reading.lines.keys()) == len(reading.open_after) == len(lines)


@settings(max_examples=100)
@given(LINES, LINES, LINES, LINES, st.sampled_from("c js go rs py sh yml css html php pl".split()))
def test_a_hunk_reads_as_in_its_file_whatever_is_remembered(top, old, new, bottom, extension):
    before, after = text_of(top + old + bottom), text_of(top + new + bottom)
    path, verdicts = f"a.{extension}", []
    for known in [], [before], [after]:
        file = changed_file(path, before, after, salt=uuid4().bytes)
        for content in known:  # an earlier commit added the file so
            blob = file.old_blob if content is before else file.blob
            added = replace(changed_file(path, b"", content), status="A", blob=blob)
            assert diff_of(added).edits or not content
        diff = diff_of(file)
        verdicts.append([edit.is_logic for edit in diff.edits])
        for edit in diff.edits:
            assert edit.old_code == diff.old.part(old_span(edit.hunk)).code()
            assert edit.new_code == diff.new.part(new_span(edit.hunk)).code()
        # The next commit is read by what this one leaves behind.
        undone = changed_file(path, after, before)
        undone = replace(undone, old_blob=file.blob, blob=file.old_blob, read_blob=file.read_blob)
        for edit in diff_of(undone).edits:
            assert edit.old_code == diff.new.part(old_span(edit.hunk)).code()
            assert edit.new_code == diff.old.part(new_span(edit.hunk)).code()
    assert verdicts[0] == verdicts[1] == verdicts[2]


@pytest.mark.parametrize("module", [json.decoder, textwrap, pytest])
def test_pygments_finds_the_same_comments(module):
    source = Path(module.__file__).read_text()
    code = "".join(
        text
        for kind, text in PythonLexer().get_tokens(source)
        if kind not in Comment and kind not in String.Doc
    )
    ours = as_written(read_file(source.encode(), LANGUAGES["Python"]).lines.text).decode()
    assert "".join(ours.split()) == "".join(code.split())


@pytest.mark.parametrize("name", LANGUAGES)
def test_text_that_never_closes_is_read_once(name):
    """A search that started again at each sign would take hours."""
    for sign in '\\"', "/* ", "`${", "(* ", "<<A ", "'", "/[", "$a", "[=", "<!-- {{", "| ", "#":
        content = sign.encode() * 20_000
        assert len(read_file(content, LANGUAGES[name]).open_after) == 1
