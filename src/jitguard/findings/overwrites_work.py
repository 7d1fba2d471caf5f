"""The change puts code back as it was before other commits, or a merge throws one side's away."""

from collections.abc import Iterator

from jitguard.findings.citations import Citation, cite
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.findings.stale_copies import Overwritten, lost_in_merge, lost_to_copy
from jitguard.findings.tallies import ChangeTallies, checksum, tally_of
from jitguard.git.change import Change, ChangedFile
from jitguard.history.message_kinds import is_revert
from jitguard.source.kinds import Kind, kind_of
from jitguard.wording import counted

_FEWEST_LINES = 4  # a version number may go back and forth
_FEWEST_ADDITIONS = 3  # commits, where nothing is put back
_RECENT = 14 * 24 * 3600  # seconds; nobody's copy lacks just one commit for longer
_MOST_QUOTED = 3


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    change = inquiry.change
    search = lost_in_merge if change.merged else lost_to_copy
    tallies = ChangeTallies(change)
    files = {number: file for number, file in enumerate(change.files) if _counts(file, change)}

    def lost_in(numbers: list[int]) -> list[Overwritten]:
        return [loss for n in numbers if (loss := search(inquiry, n, tallies.of(files[n])))]

    # Slight edits only add commits to a finding, so most changes never have theirs looked up.
    slight = dict.fromkeys(n for n, file in files.items() if _is_slight(file) and not change.merged)
    losses = lost_in([number for number in files if number not in slight])
    telling = [loss for loss in losses if change.merged or _is_telling(loss)]
    if not telling:
        return
    losses += lost_in(list(slight))
    lost = _unnamed(inquiry, losses)
    telling = [loss for loss in telling if not lost.keys().isdisjoint(loss.commits)]
    if telling and (change.merged or _is_accident(inquiry, telling, lost)):
        worst = max(telling, key=lambda loss: (len(loss.commits), len(loss.lines)))
        message = _message(worst, len(losses) - 1, lost, bool(change.merged))
        yield Finding(RULE.name, worst.file.path, _line(worst), list(lost), message)


def _counts(file: ChangedFile, change: Change) -> bool:
    """In a merge, it is routine to take one side's settings, or its deletion of a file."""
    kind = kind_of(file.path, file.is_test)
    if change.merged and (kind is Kind.SETTINGS or file.status == "D"):
        return False
    is_code = kind.is_product or kind is Kind.TEST
    return is_code and file.status != "A" and bool(file.patch) and not file.numbers


def _is_slight(file: ChangedFile) -> bool:
    """It only adds, changes a line or so, or indents."""
    if not file.lines_deleted or file.lines_added + file.lines_deleted < _FEWEST_LINES:
        return True
    deleted = (line.strip() for hunk in file.hunks for line in hunk.deleted)
    return not tally_of(deleted, (line.strip() for hunk in file.hunks for line in hunk.added))


def _is_telling(loss: Overwritten) -> bool:
    """To delete code that a few commits built up, and put nothing back, is to retire it."""
    is_cut_off = loss.are_last_additions and len(loss.commits) >= _FEWEST_ADDITIONS
    return (loss.put_back > 0 or is_cut_off) and len(loss.lines) >= _FEWEST_LINES


def _unnamed(inquiry: Inquiry, losses: list[Overwritten]) -> dict[str, Citation]:
    """Newest first. A revert that names none of them is of the merge that brought them."""
    message, repository = inquiry.change.message or "", inquiry.reader.repository
    commits = dict.fromkeys(commit for loss in losses for commit in loss.commits)
    cited = sorted((cite(commit, repository) for commit in commits), key=lambda each: -each.time)
    unnamed = {each.commit: each for each in cited if not each.is_named_in(message)}
    return {} if is_revert(message) and len(unnamed) == len(cited) else unnamed


def _is_accident(inquiry: Inquiry, telling: list[Overwritten], lost: dict[str, Citation]) -> bool:
    """People rework a single commit on purpose, unless they may not have seen it."""
    first, *others = {commit for loss in telling for commit in loss.commits if commit in lost}
    if others:
        return True
    history, age = inquiry.past.history, inquiry.change.time - lost[first].time
    is_own = history.person[history.index.position(first)] == inquiry.past.person
    is_unseen = age < 0 or (age < _RECENT and not is_own)
    return is_unseen and not is_revert(lost[first].message)  # which is for repeats-reverted


def _line(loss: Overwritten) -> int:
    """Of the hunk that takes back the most."""
    hunk = max(
        loss.file.hunks,
        key=lambda each: sum(checksum(line) in loss.lines for line in each.deleted + each.added),
    )
    return max(1, hunk.start)


def _message(
    worst: Overwritten, other_files: int, lost: dict[str, Citation], is_merge: bool
) -> str:
    path = worst.file.path
    if is_merge:
        action = f"keeps only one side's code in {path}"
    else:
        oldest = next(lost[commit] for commit in reversed(worst.commits) if commit in lost)
        action = f"puts {path} back as it was before {oldest.short_id}"
    if other_files:
        action += f" (and {counted(other_files, 'other file')})"
    quotes = [f"{each.short_id} {each.title}" for each in list(lost.values())[:_MOST_QUOTED]]
    rest = f" and {len(lost) - len(quotes):,} more" if len(lost) > len(quotes) else ""
    return f"{action}, which discards {counted(len(lost), 'commit')}: {', '.join(quotes)}{rest}"


RULE = Rule(
    "overwrites-work",
    _find,
    "The change overwrites other commits",
    "It puts code back as it was before them, as a stale copy or one side of a conflict does.",
    "Start from the current file, and make your edit again. To show that this is meant, name the "
    "commits in the commit's message.",
)
