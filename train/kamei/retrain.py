"""What `jitguard retrain --kamei` does."""

from collections.abc import Sequence
from pathlib import Path

from jitguard.budget import Track
from jitguard.report.page_path import check_page_path
from jitguard.report.validation import Validation

from ..model_folder import check_destination
from .data import DataSet
from .model import save_model
from .page import write_validation_page
from .validation import validate


def retrain(
    projects: Sequence[DataSet],
    protocol: str,
    target: str,
    seed: int,
    *,
    folder: Path,
    root: Path,
    html: Path | None,
    track: Track,
) -> tuple[Validation, float]:
    """Validate, then save the model and the page. The float is the export's largest error."""
    check_destination(folder, root)
    if html:
        check_page_path(html)
    validation, lifts = validate(projects, protocol, target, seed, track)
    gap = save_model(projects, validation, folder, root, track)
    if html:
        write_validation_page(html, validation, lifts)
    return validation, gap
