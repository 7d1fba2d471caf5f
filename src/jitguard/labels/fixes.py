"""Which commits fixed a defect: by their messages, or by a tracker's export."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.history.fix_messages import says_fix
from jitguard.labels.log import Commit, Log
from jitguard.labels.tracker import read_fixed_bugs
from jitguard.settings import Settings
from jitguard.wording import counted

_SHORTEST_HASH = 7
_LONGEST_BODY = 20_000
_KEY = re.compile(r"(?<![A-Z0-9])([A-Z][A-Z0-9_]{0,30}-\d+)(?!\d|\.\d)")
_LOOSE_KEY = re.compile(r"\W*([A-Z]{2,30})(?:[ _:#]|- | - ?)(\d+)\b")  # "PROJ 12: ..."
_NUMBER = re.compile(
    r"(?:(?<![\w&])#|\bAB#|\b(?:BUG|BZ|ISSUE|TICKET|GH)S?[ :#=-]{0,3}"
    r"|/ISSUES/|SHOW_BUG\.CGI\?ID=)(\d+)\b"
)
_CLOSING = re.compile(
    r"(?:\b(?:FIX(?:E[SD])?|CLOSE[SD]?|RESOLVE[SD]?)\b:?"
    r"|^[ \t*-]{0,8}(?:BUG|ISSUE|JIRA|TICKET|RELATED WORK ITEM)[\w-]*:)"
    r"(?:[ ,]+(?:AND |BUG |ISSUE )?\S*\d\b)+",
    re.MULTILINE,
)


@dataclass(frozen=True)
class FoundFixes:
    commits: list[str]  # newest first
    listed: int = 0  # the fixed bugs or hashes in the files, if there were any
    linked: int = 0  # those of them that led to a commit
    left_out: int = 0  # the files' other entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.commits)

    def __len__(self) -> int:
        return len(self.commits)

    @property
    def summary(self) -> str:
        if not self.listed:
            return f"found {counted(len(self), 'fix', 'fixes')} by their messages"
        listed = counted(self.listed, "listed fix", "listed fixes")
        linked = f"linked {self.linked:,} of {listed} to {counted(len(self), 'commit')}"
        if not self.left_out:
            return linked
        return f"{linked}; left out {self.left_out:,} open, unfixed or not a bug"


def find_fixes(
    repository: Repository, settings: Settings, fixes_files: Sequence[Path] = ()
) -> FoundFixes:
    """The fixes behind HEAD."""
    listed, left_out = read_fixed_bugs(fixes_files) if fixes_files else (None, 0)
    history = Log(repository)
    if listed is None:
        commits = (commit for commit in history if not commit.is_merge)
        return FoundFixes([commit.id for commit in commits if says_fix(commit.message, settings)])
    links = link(listed, history)
    if not links:
        raise JitguardError(
            f"nothing in {', '.join(map(str, fixes_files))} links to a commit behind HEAD: "
            f"looked for {', '.join(map(_as_sought, listed[:3]))}"
            + (f" and {len(listed) - 3:,} more" if len(listed) > 3 else "")
        )
    fixes = sorted(set().union(*links.values()), key=history.position.__getitem__)
    return FoundFixes(fixes, len(listed), len(links), left_out)


def link(listed: list[str], history: Log) -> dict[str, set[str]]:
    """The commits of each hash, key or number that has any."""
    # In a list of nothing but numbers, one that starts some hash does so by chance.
    numbers_only = len(listed) > 1 and all(name.isdigit() for name in listed)
    hashes = [] if numbers_only else [name for name in listed if len(name) >= _SHORTEST_HASH]
    links = {name: {commit} for name in hashes if (commit := history.expand(name))}
    sought = {name for name in listed if name not in links and ("-" in name or name.isdigit())}
    mentions: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for each in history if sought else ():
        for closeness, names in enumerate(_mentions(each)):
            for name in names & sought:
                mentions[name][closeness].add(each.id)
    return links | {name: found[min(found)] for name, found in mentions.items()}


def _mentions(commit: Commit) -> tuple[set[str], set[str], set[str]]:
    """What a commit says it is for, what a merge says so of, and what is named in passing.

    Each counts only for a bug that has no link of an earlier kind.
    """
    subject = commit.subject.upper()
    if subject.startswith('REVERT "'):  # the quoted subject names what it undoes
        subject = subject.rpartition('"')[2]
    body = commit.message.lstrip().partition("\n")[2][:_LONGEST_BODY].upper()
    closed = _names(" ".join(_CLOSING.findall(body)))
    if commit.is_merge:
        # Merging the trunk "into PROJ-12" is no fix.
        return set(), _names(subject.partition(" INTO ")[0]) | closed, set()
    own = _names(subject)
    if loose := _LOOSE_KEY.match(subject):
        own.add(f"{loose[1]}-{loose[2]}")
    projects = {name.rpartition("-")[0] for name in own} - {""}
    passing = {name for name in _names(body) if name.rpartition("-")[0] not in projects}
    return own | closed, set(), passing


def _names(text: str) -> set[str]:
    return {*_KEY.findall(text), *_NUMBER.findall(text)}


def _as_sought(name: str) -> str:
    if name.isdigit():
        return f"'#{name}' or 'bug {name}' in a message"
    return f"'{name}' in a message" if "-" in name else f"commit {name[:12].lower()}"
