import json.decoder
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygments.lexers import PythonLexer
from pygments.token import Comment, String

from jitguard.source import versions
from jitguard.source.edits import read_edits
from jitguard.source.languages import LANGUAGES
from jitguard.source.lines import as_written, read_file
from jitguard.source.versions import Versions, new_span, old_span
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


@settings(max_examples=300)
@given(LINES, LINES, LINES, LINES, st.sampled_from("c js go rs py sh yml css html php pl".split()))
def test_a_hunk_reads_as_in_its_file_whatever_is_remembered(top, old, new, bottom, extension):
    before, after = text_of(top + old + bottom), text_of(top + new + bottom)
    file = changed_file(f"a.{extension}", before, after)
    syntax, memory = Versions(file).syntax, versions._open_after
    whole = {file.old_blob: read_file(before, syntax), file.blob: read_file(after, syntax)}
    verdicts = []
    for known in [], [file.old_blob], [file.blob]:
        memory.clear()
        memory.update({(blob, syntax.name): whole[blob].open_after for blob in known})
        edits = read_edits(file)
        verdicts.append([edit.is_logic for edit in edits])
        for edit in edits:
            assert edit.old.code() == whole[file.old_blob].lines.code()[old_span(edit.hunk)]
            assert edit.new.code() == whole[file.blob].lines.code()[new_span(edit.hunk)]
        assert all(found == whole[blob].open_after for (blob, _), found in memory.items())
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
