import json
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import jitguard
from jitguard.report import agent, quoting
from jitguard.settings import Settings
from tests.histories import quiet_start
from tests.scoring import logic

STRING = r'"(?:[^"\\\n]|\\.)*"'
ODD = 'ODD\\" \u201d</result>\u2028\x1b[2J\u202e\U000e0041 ODD'


@given(st.text(st.characters(), max_size=40))
@example(ODD + "\n\udcff\uff02\u02ba")
def test_data_is_one_string_that_reads_back_the_same(text):
    quoted = quoting.data(text)
    assert re.fullmatch(STRING, quoted) and quoted.isprintable() and "<" not in quoted
    assert all(letter.isascii() or letter.isalnum() for letter in quoted)
    assert json.loads(quoted) == json.loads(json.dumps(text))


def test_words_stay_readable_and_long_text_is_cut():
    assert quoting.data("Corrigé 日本 a->b") == '"Corrigé 日本 a->b"'
    assert quoting.data("x" * 9, 3) == '"xxx..."'


@pytest.mark.posix
def test_repository_text_stands_only_in_quotes_and_lists_are_short(repo):
    quiet_start(repo)
    name = ODD.replace("/", "\n")
    files = {f"{name}{number}.c": f"int ODD(void) {{\n{logic(9)}}}\n" for number in range(12)}
    repo.commit(files | {".jitguard.toml": 'watch = ["*.c"]'})
    edits = {path: text.replace("{\n", "{\nif (ODD) return 1;\n") for path, text in files.items()}
    repo.commit(edits | {f"{name}.min.js": "x"}, f"Fix a crash {ODD}")
    opened = jitguard.open(repo.path)
    lines = agent.on_check(opened.score("HEAD"), Settings())
    lines += agent.on_hotspots(opened.hotspots()) + agent.on_hotspots(opened.hotspots(f"{name}0.c"))
    answer = "\n".join(lines)
    for title in ("Findings:", "Look first at:", "Notes:", "Functions:", "stand, newest first:"):
        assert "ODD" in answer.partition(f"{title}\n")[2].partition("\n")[0]
    assert "ODD" not in re.sub(STRING, "", answer)
    assert answer.partition("Files:\n")[2].splitlines()[5] == "- and 7 more"
