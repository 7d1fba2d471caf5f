"""A language's ways to keep a test from running.

Only what holds on every system counts, so a skip under a condition does not.
"""

from typing import NamedTuple

NEVER = r"(?!)"
# Most frameworks have taken over the words of RSpec or of JUnit.
SKIP_MARK = r"x(?:it|test|specify|describe|context|example)\b|@(?:\w+\.)*(?:Disabled|Ignore)\b"
EARLY_RETURN = r"return;?(?=[ \t]*+\n++(?P=indent)\S)"
ASSERTION = (
    r"(?:await |return |with )?[\w.:$>-]*?(?:[Aa]ssert|ASSERT|EXPECT|refute|raises|\bexpect\b(?! =)"
    r"|\b(?:verify|fail)\()|[^\n]*?\.(?:should|must_|wont_)"
)


class Switches(NamedTuple):
    """A statement counts for the file, group or test in which it stands directly."""

    skip_mark: str = SKIP_MARK  # on a test or its group
    focus_mark: str = NEVER  # the file's other tests do not run
    skip_statement: str = EARLY_RETURN
    unseen_head: str = NEVER  # of a test or a group that the runner passes over
    collected: str = ""  # in the path of a file that the runner looks at
    set_up: str = NEVER  # a function that runs before each test of its group
    can_shadow: bool = False  # a later test of the same name replaces it
    assertion: str = ASSERTION  # at the start of a statement
