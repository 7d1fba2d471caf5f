import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jitguard.classes.facts import UnreadableError
from jitguard.classes.languages.differences import differences
from jitguard.classes.languages.java import JAVA
from jitguard.classes.languages.python import PYTHON
from tests.classes.test_java import SHELF as JAVA_SHELF
from tests.classes.test_python import SHELF as PYTHON_SHELF

LINES = st.lists(st.sampled_from([b"\n", b"a\n", b"ab\n", b"b" * 130 + b"\n", b"c" * 200 + b"\n"]))
SAMPLES = pytest.mark.parametrize(
    ("language", "text"), [(JAVA, JAVA_SHELF), (PYTHON, PYTHON_SHELF)], ids=["java", "python"]
)


@given(LINES, LINES)
def test_applying_the_differences_gives_the_new_text(old_lines, new_lines):
    old, new = (b"".join(lines * 3) + b"\n" for lines in (old_lines, new_lines))
    text = old
    for old_start, old_end, start, end in differences(old, new):
        assert old_start <= old_end and start <= end
        assert new[:start][-1:] in (b"", b"\n") and new[:end][-1:] in (b"", b"\n")
        text = text[:start] + new[start:end] + text[start + old_end - old_start :]
    assert text == new


def outcome(language, path, text):
    with contextlib.suppress(UnreadableError):
        return language.read(path, text.encode(), {})


@SAMPLES
@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_whatever_was_read_before(language, text, data):
    outcome(language, "kept/a", text)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(text)))
        scrap = data.draw(st.sampled_from(["", "\n", "  ", "x", "é", *"(){}[]\"':;.,@#=?"]))
        text = text[:start] + scrap + text[start + data.draw(st.integers(0, 12)) :]
    after_the_original = outcome(language, "kept/a", text)
    outcome(language, "kept/a", "")
    assert outcome(language, "kept/a", text) == after_the_original
