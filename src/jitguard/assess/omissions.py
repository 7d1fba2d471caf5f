"""What was not read or not scored, in words."""

from collections.abc import Iterator

from jitguard.features.hunks import HUNK_LIMIT
from jitguard.findings.finding import Inquiry
from jitguard.findings.unchecked import SCORE, Unchecked, by_reason
from jitguard.model.prediction import Prediction
from jitguard.source.logic import BYTE_LIMIT, LINE_LIMIT
from jitguard.wording import counted


def unscored(prediction: Prediction) -> Iterator[Unchecked]:
    """The logic that lies past the limits of a score."""
    features = prediction.features
    if features and features.unread_files:
        limit = f"{LINE_LIMIT:,} changed lines or {BYTE_LIMIT >> 20} MiB"
        files = counted(features.unread_files, "file")
        yield Unchecked(f"the content of {files}: past {limit}", (SCORE,))
    if features and features.unscored_hunks:
        hunks = counted(features.unscored_hunks, "hunk")
        yield Unchecked(f"{hunks}: only the {HUNK_LIMIT:,} largest count", (SCORE,))


def of_stakes(inquiry: Inquiry, known: list[Unchecked]) -> list[Unchecked]:
    """Once they have been looked for. They leave no check open, as stakes stop nothing."""
    said = {gap.what for gap in known}
    gaps = dict.fromkeys([*inquiry.precedents.left_out, *inquiry.left_out])
    return [Unchecked(what, ()) for what in gaps if what not in said]


def set_aside(prediction: Prediction) -> Iterator[str]:
    """What nobody here writes by hand, or the settings leave out."""
    yield from by_reason(prediction.change.ignored)
    if prediction.features and (count := prediction.features.formatting_hunks):
        yield f"{counted(count, 'hunk')} of brackets, commas or quotes: it looks like formatting"
