"""A long range of commits, assessed by several processes. The answers are the same as from one."""

from collections.abc import Iterator
from functools import partial

from jitguard.assess.pipeline import Pipeline
from jitguard.assess.result import Assessment, Report
from jitguard.assess.selection import Selection
from jitguard.budget import Track
from jitguard.git.change import Skipped
from jitguard.git.repository import Repository
from jitguard.model.folder import CPU
from jitguard.settings import Settings
from jitguard.workers import in_workers, usable_cores

# Neighbouring commits share most of their reading, so each process takes a run of them.
BATCH = 100
_FEWEST_BATCHES = 2  # for each process; for less, starting it does not pay
_MOST_OF_HISTORY = 0.5  # so large a share of the commits needs nearly every fix


def score_on_all_cores(
    pipeline: Pipeline, selected: Selection, with_anchors: bool, track: Track
) -> Report:
    """For a command: the other processes open the repository that the current folder is in."""
    assessor = pipeline.assessor(selected)
    samples = selected.steps[BATCH - 1 :: BATCH]
    new_batches = len(samples) - len(assessor.stored.among(samples)) if samples else 0
    processes = min(usable_cores(), new_batches // _FEWEST_BATCHES)
    if new_batches * BATCH > _MOST_OF_HISTORY * len(assessor.history.index):
        # Or else git is started for the fixes of each file, and in each process again.
        assessor.checker.fixes.read_all(pipeline.repository.head, pipeline.budget)
        pipeline.repository.store.save()
    # Classes and a GPU stay in one process, which alone has their state.
    if processes < 2 or assessor.classes or assessor.model.provider != CPU:
        outcomes = assessor.outcomes(selected, with_anchors)
    else:
        repository, settings = pipeline.repository, pipeline.settings
        whole = selected._replace(changes=(), steps=())
        job = partial(_assess_share, settings, repository.head, whole, with_anchors)
        # They start with the first outcome that is asked for, and so find the cache filled.
        outcomes = in_workers(job, selected.steps, BATCH, processes)
        repository.on_close(outcomes.close)
    return assessor.report_of(track(outcomes, "Scoring", selected.size))


def _assess_share(
    settings: Settings, head: str | None, whole: Selection, with_anchors: bool, steps: list[str]
) -> Iterator[Assessment | Skipped]:
    pipeline, share = Pipeline(Repository(head=head), settings), whole._replace(steps=steps)
    for count, outcome in enumerate(pipeline.assessor(share).outcomes(share, with_anchors), 1):
        if count % BATCH == 0 or count == len(steps):
            pipeline.repository.store.save()  # it may be ended as soon as it has answered
        yield outcome
