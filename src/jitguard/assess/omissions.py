"""What was not read or not scored, in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from jitguard.features.hunks import HUNK_LIMIT
from jitguard.git.change import ChangedFile
from jitguard.model.prediction import Prediction
from jitguard.source.logic import BYTE_LIMIT, LINE_LIMIT
from jitguard.wording import counted


def unread(prediction: Prediction) -> Iterator[str]:
    """What may hold logic, and could not be assessed."""
    for reason, files in _by_reason(prediction.change.files):
        yield f"the lines of {files}: {reason}"
    features = prediction.features
    if features and features.unread_files:
        limit = f"{LINE_LIMIT:,} changed lines or {BYTE_LIMIT >> 20} MiB"
        yield f"the content of {counted(features.unread_files, 'file')}: past {limit}"
    if features and features.unscored_hunks:
        yield f"{counted(features.unscored_hunks, 'hunk')}: only the {HUNK_LIMIT:,} largest count"


def set_aside(prediction: Prediction) -> Iterator[str]:
    """What nobody here writes by hand, or the settings leave out."""
    for reason, files in _by_reason(prediction.change.ignored):
        yield f"{files}: {reason}"
    if prediction.features and (count := prediction.features.formatting_hunks):
        yield f"{counted(count, 'hunk')} of brackets, commas or quotes: it looks like formatting"


def _by_reason(files: Iterable[ChangedFile]) -> Iterator[tuple[str, str]]:
    groups = defaultdict(list)
    for file in files:
        if file.why_unread:
            groups[file.why_unread].append(file.path)
    for reason, (first, *others) in groups.items():
        yield reason, f"{first} and {counted(len(others), 'other file')}" if others else first
