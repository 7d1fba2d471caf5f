"""A long range of commits, assessed by several processes. The answers are the same as from one."""

import contextlib
from collections.abc import Generator, Iterator
from itertools import chain, cycle, islice

from jitguard.assess.pipeline import Pipeline
from jitguard.assess.result import Assessment, Report
from jitguard.assess.selection import Selection
from jitguard.budget import Track
from jitguard.git.change import Skipped
from jitguard.git.repository import Repository
from jitguard.model.folder import CPU
from jitguard.settings import Settings
from jitguard.workers import in_worker, usable_cores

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
        outcomes = _from_workers(settings, repository.head, selected, with_anchors, processes)
        repository.on_close(outcomes.close)
    return assessor.report_of(track(outcomes, "Scoring", selected.size))


def _from_workers(
    settings: Settings, head: str | None, selected: Selection, with_anchors: bool, processes: int
) -> Generator[Assessment | Skipped, None, None]:
    """They start with the first outcome that is asked for, and so find the cache filled."""
    steps = selected.steps
    batches = [steps[start : start + BATCH] for start in range(0, len(steps), BATCH)]
    with contextlib.ExitStack() as stack:
        workers = []
        for number in range(processes):
            share = selected._replace(changes=(), steps=list(chain(*batches[number::processes])))
            job = in_worker(_assess_share, settings, head, share, with_anchors)
            workers.append(chain.from_iterable(stack.enter_context(job)))
        for batch, worker in zip(batches, cycle(workers)):
            yield from islice(worker, len(batch))


def _assess_share(
    settings: Settings, head: str | None, share: Selection, with_anchors: bool
) -> Iterator[list[Assessment | Skipped]]:
    pipeline = Pipeline(Repository(head=head), settings)
    outcomes = pipeline.assessor(share).outcomes(share, with_anchors)
    # A whole batch at a time, or a narrow pipe would keep it from working ahead.
    while batch := list(islice(outcomes, BATCH)):
        pipeline.repository.store.save()  # it may be ended as soon as it has answered
        yield batch
