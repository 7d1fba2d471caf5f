import pytest

from jitguard.findings.citations import Citation

FORK = "Merge commit from fork"


@pytest.mark.parametrize(
    ("message", "title"),
    [
        ("Fix a crash\n\nIt was bad.", '"Fix a crash" (1970-01-01)'),
        ("Fix a path traversal", '"Fix a path traversal" (a security fix, 1970-01-01)'),
        (f"{FORK}\n\n* Limit parts\n\n* Test", '"Limit parts" (a security fix, 1970-01-01)'),
        (f"{FORK}\n\nCo-authored-by: Ada", f'"{FORK}" (a security fix, 1970-01-01)'),
        (FORK, f'"{FORK}" (a security fix, 1970-01-01)'),
    ],
)
def test_a_title_says_what_the_commit_did(message, title):
    assert Citation("a" * 40, 43200, message).title == title
