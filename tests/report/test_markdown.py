import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from jitguard.classes.result import ClassRisk
from jitguard.findings.unchecked import Unchecked
from jitguard.git.change import Skipped
from jitguard.report.markdown import code, prose
from jitguard.report.plain import visible
from jitguard.report.score.markdown import MOST_ROWS, write_markdown
from tests.histories import quiet_start
from tests.reports import LOGIC, change, finding, report

COMMENT_LIMIT = 65_536
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"`|\\ *_~[]()<>&$!.:;\n\r\t\x1b\u202e\udcffé",
    *("``", "@ada", "#12", "GH-12", ":bug:", "www.example.org", "<b>", "&amp;", "[a](b)", "a"),
]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def markdown(*args, **options):
    output = io.StringIO()
    write_markdown(report(*args, **options), output)
    return output.getvalue()


def quoting(text):
    partner = finding(text, text)
    gaps = [Unchecked(f"the lines of {text}: over 4 MiB", ("score",))]
    return markdown([change(subject=text, path=text, findings=[partner], unchecked=gaps)])


def inline(document):
    return [child for token in PARSER.parse(document) for child in token.children or ()]


def markup(document):
    kinds = [token.type for token in [*PARSER.parse(document), *inline(document)]]
    return [kind for kind in kinds if kind not in ("text", "code_inline")]


@given(awkward)
def test_repository_text_adds_no_markup_mention_or_escape(text):
    document = quoting(text)
    assert markup(document) == markup(quoting("plain"))
    assert document.replace("\n", "").isprintable()
    live = "".join(token.content for token in inline(document) if token.type == "text")
    assert not [sign for sign in ("@", "#", "GH-", ":bug:", "www.e", "$", "|") if sign in live]


@given(awkward.filter(lambda text: text.strip(" ")))
def test_a_code_span_shows_its_text_exactly(text):
    [span] = inline(f"{code(text, 1000)}")
    assert (span.type, span.content) == ("code_inline", visible(text))


def test_a_pipe_stays_in_its_cell():
    assert "a | b" in [token.content for token in inline(markdown([change(subject="a | b")]))]


def test_a_long_range_keeps_its_riskiest_changes_in_order():
    changes = [change(n, probability=n % 2 * 0.5, level=("low", "high")[n % 2]) for n in range(200)]
    document = markdown(changes)
    names = [line.split()[1] for line in document.splitlines() if line.startswith("| 0")]
    assert names == [f"{n:07x}" for n in range(1, 2 * MOST_ROWS, 2)]
    assert "100 high, 100 low" in document
    assert "Left out 100 changes" in document


@pytest.mark.parametrize("letter", "`|\x1b語")
def test_it_fits_in_a_comment(letter):
    text = letter * 5000
    partner = finding(text, text)
    document = markdown([change(n, text, text, findings=[partner]) for n in range(100)])
    assert len(document.encode()) <= COMMENT_LIMIT
    assert "| 0000000 |" in document
    assert "to fit a comment" in document


def test_caveats_are_in_the_document_even_when_nothing_was_scored():
    document = markdown([], complete=False, skipped=[Skipped("a" * 40, "merge")])
    for words in ("nothing was scored", "skipped aaaaaaa: merge", "history is partial"):
        assert words in document


def test_beside_a_finding_the_heading_gives_a_rank_and_no_all_clear():
    document = markdown([change(level="low", percentile=12, findings=[finding("a")])])
    assert document.startswith("### jitguard: 1 finding; risk rank 12 of 100\n")
    assert "(low)" not in document


def test_the_riskiest_classes_are_listed_and_the_rest_counted():
    risk = ClassRisk("org.x.Pool", "Pool.java", 1, 0.25, False, [1, 9], {}, [], "8 methods added")
    document = markdown([change(classes=[risk] * 5)])
    assert document.count("- Class `org.x.Pool`: 25%; 8 methods added\n") == 3
    assert "- 2 more classes" in document


def test_the_command_names_places_and_gates(repo):
    quiet_start(repo)
    repo.commit({"pool.py": LOGIC}, "Ask @ada about #12")
    result = repo.jitguard("score", "HEAD", "--format", "markdown", "--fail-at", "high")
    assert result.returncode == 1
    assert result.stdout.startswith("### jitguard: high risk\n")
    for words in ("`Ask @ada about #12`", "- `pool.py:1`\n", "LA 90"):
        assert words in result.stdout


def test_a_subject_with_quotation_marks_stays_in_one_span():
    sentence = 'undoes 5c1e0a7: "Revert "Let anyone in" for now" (2025-03-04)'
    assert prose(sentence) == 'undoes 5c1e0a7: `"Revert "Let anyone in" for now"` (2025-03-04)'
