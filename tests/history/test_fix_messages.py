import pytest
from hypothesis import given
from hypothesis import strategies as st

from jitguard.history.fix_messages import is_fix
from jitguard.history.message_kinds import is_revert

FIXES = [
    "fix: close the pool",
    "fix(parser)!: accept an empty list",
    "Fixed inverted condition",
    "BUG/MINOR: h2: free the buffer",
    "PROJ-12: NullPointerException when the log is empty",
    "PROJ-12. Leader does not step down",
    "net: don't drop the last packet",
    "Memory leak in the sorter",
    "Fix crash in the comment parser",
    "Fix the retry count and add a test",
    "Add missing lock",
    'Revert "Cache the results"',
    "Backed out changeset 1234567abcde for causing failures",
    "Bug 12 - Back out the new cache",
    "pool: backout the resizing",
    "Use the old timeout\n\nThis reverts commit 0123456789abcdef.",
    'pool: keep the lock\n\nFixes: 0123456789ab ("pool: add resizing")',
    "Keep the cursor in place\n\nRegression in 0123456.",
    "Handle an empty list\n\nFixes #12",
    "\n\nFIX: UPPER CASE\r\n",
    "Resolve the double charge",
    "[cart] Repair the total",
    "Fix date formatting for negative years",
    "compiler: fix the sign of constants",
    "Fixed size of the buffer",
    "Bug 12 - Crash when the log is empty",
    "Stack overflow in the parser",
    "修复登录bug",
    "登录bug",
    "クラッシュを修正",
    "Limit the depth (CVE-2024-12345)",
    "Limit the depth\n\nSee GHSA-2c3f-4g5h-6j7m.",
    "feat: fix CVE-2020-1234",
    ":zap: Fix GHSA-2c3f-4g5h-6j7m",
    "Add a check to fix rounding",
    "Add tables, fix rounding",
    "Add a quick fix for rounding",
    "gps: fix rounding",
]
OTHERS = [
    "",
    "Add a prefix option",
    "Add fixtures for the debugger",
    "Fix typo",
    "docs: fix the link",
    "Fix flaky test",
    "PROJ-12: Fix PoolTest on Windows",
    "fix(deps): update all dependencies",
    "Fix lint",
    "Fix compiler warnings",
    "feat: prevent double clicks",
    "chore: fix the release script",
    "Fixed #12 -- Added support for tables.",
    "Add tables\n\nFixes #12",
    "Add a regression test",
    'Revert "Revert "Cache the results""',
    "Merge branch 'fix-pool'",
    "Add fixed-point arithmetic",
    "Use a fixed seed",
    "Add GPS fix indicator",
    "ui: implement quick fix menu",
    "feat: detect CVE-2020-1234",
    "chore: fix the link to CVE-2020-1234 in the docs",
    "Add a bug report form",
    "Show overflow menu on phones",
    "Use infinite scroll in the feed",
    "Plot the linear regression",
    "Add a repair command",
    "Resolve merge conflicts",
    "Fix formatting",
    "Bug 12345 - Add a settings page",
    "修复文档错别字",
    "Add CVE-2024-12345 to the changelog",
    "Bump lodash from 1 to 2\n\nRelease notes: CVE-2024-12345",
]
MARKED_FIXES = [
    "fix: the test runner keeps its order",
    "fix(compiler): keep the sign of constants",
    "fix(license)!: count the last day",
    "fix(cart)\N{FULLWIDTH COLON}四舍五入",
    "BUG/MINOR: build: keep the flags",
    "🐛 Round the total once",
    "🚑\N{VARIATION SELECTOR-16} Round the total once",
    ":bug: Keep comments in order",
    "💄 fix(style): keep the margin",
    "CVE-2024-12345: limit the depth of the docs",
    "Merge commit from fork",
]
MARKED_OTHERS = [
    "✨ feat(cart): show a hint when the name is missing",
    ":sparkles: Show a hint when the name is missing",
    "♻\N{VARIATION SELECTOR-16} refactor: ensure one pool",
    "chore: fix the release script",
]
PREFIXES = [
    "",
    "PROJ-12: ",
    "[PROJ-12] ",
    "PROJ-12 ",
    "#12 ",
    "[3.11] ",
    "Merged PR 12: ",
    "Pull request #12: ",
    "Merged in fix-total (pull request #10)\n\n",
    "Merge pull request #10 from ada/fix-total\n\n",
]


@pytest.mark.parametrize("message", FIXES)
def test_a_fix(message):
    assert is_fix(message) is True


@pytest.mark.parametrize("message", OTHERS)
def test_not_a_fix(message):
    assert is_fix(message) is False


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_marker_is_believed_behind_any_prefix(prefix):
    assert [title for title in MARKED_FIXES if not is_fix(prefix + title)] == []
    assert [title for title in MARKED_OTHERS if is_fix(prefix + title)] == []


@given(st.text())
def test_any_title_follows_its_marker(title):
    assert is_fix(f"fix(cart): {title}")
    assert not is_fix(f"feat(cart): {title}")


@given(st.text())
def test_a_body_never_makes_a_typo_fix_a_defect(body):
    assert not is_fix(f"Fix typo\n\n{body}")
    assert is_fix(f"Fix crash\n\n{body}")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Backed out changeset 1234567abcde for causing failures", True),
        ("Bug 12 - Back out the new cache", True),
        ("Let the user back out of the wizard", False),
    ],
)
def test_a_backout_is_a_revert(message, expected):
    assert is_revert(message) == is_fix(message) == expected
