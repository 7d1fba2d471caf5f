"""From a repository and its fixes to the backtest's result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from jitguard.assess.assessor import Assessor
from jitguard.assess.pipeline import Pipeline
from jitguard.assess.reference import Reference
from jitguard.assess.result import Report
from jitguard.backtest.figures import Figures, Outcome
from jitguard.backtest.gates import Gating, gating
from jitguard.backtest.labelling import STEPS, label_here
from jitguard.backtest.replay import Replayed, replay
from jitguard.findings.rules import RULES, active_rules
from jitguard.git.change import Skipped
from jitguard.git.dates import DAY, day
from jitguard.git.revisions import list_commits
from jitguard.history.ancestry import within
from jitguard.history.past import History
from jitguard.labels.fixes import FoundFixes
from jitguard.labels.maturity import MONTHS, mature_until
from jitguard.labels.result import TracedFix
from jitguard.model.folder import Model
from jitguard.source.reader import ChangeReader
from jitguard.workers import in_worker

FEWEST = 20  # fixes, later-fixed commits and other commits that a verdict needs


class FixCounts(NamedTuple):
    commits: int
    source: str  # file or messages
    traced: int


class Period(NamedTuple):
    commits: int
    later_fixed: int
    from_: str | None
    until: str | None


class Unjudged(NamedTuple):
    months: int  # the newest, which are too new
    too_new: int  # this and the rest count commits
    too_old: int
    no_source: int


class SeenInTraining(NamedTuple):
    commits: int
    unseen_since: str


class Coverage(NamedTuple):
    fixes: FixCounts
    judged: Period
    left_out: Unjudged
    trained_on: SeenInTraining | None
    refusal: str | None  # why there is no verdict


class JudgedCommit(NamedTuple):
    commit: str
    date: str
    subject: str
    probability: float
    percentile: int
    level: str
    lines_added: int
    lines_added_alarm: bool | None
    fixed_by: list[str]
    rules: tuple[str, ...]  # those that it has a finding of


class Backtest(NamedTuple):
    report: Report  # for its header and caveats
    coverage: Coverage
    commits: list[JudgedCommit]  # newest first
    figures: Figures | None  # this and the next two are None after a refusal
    outcome: Outcome | None
    gating: Gating | None


def backtest(
    pipeline: Pipeline, fixes: FoundFixes, months: int = MONTHS, since: date | None = None
) -> Backtest:
    """`pipeline` is that of the repository here. The last `months` of fixes label older commits."""
    repository, tips = pipeline.repository, pipeline.repository.tips
    with in_worker(label_here, pipeline.settings, fixes.commits) as labelled:
        assessor = _with_every_rule(pipeline)
        model, history = assessor.model, assessor.history
        commits = list_commits(repository, tips, "--no-merges", "--date-order", "--reverse")
        start = (since - date(1970, 1, 1)).days * DAY if since else 0
        end = mature_until(history, fixes.commits, months)
        times = history.index.time[history.positions(commits)]
        # Too few fixes are refused without the wait for scores.
        replayed = list(replay(assessor, commits, start)) if len(fixes) >= FEWEST else []
        *_, traced = pipeline.budget.track(labelled, "Tracing fixes", STEPS + 1)

    scored = [each for each in replayed if isinstance(each, Replayed) and each.time >= start]
    mature = [commit for commit in scored if commit.time <= end]
    judged = [commit for commit in mature if commit.touches_source]
    fixed_by = _fixes_by_culprit(traced)
    fixed = [commit.commit in fixed_by for commit in judged]

    skipped = [each for each in replayed if isinstance(each, Skipped)]
    complete = history.are_complete(tips) and all(fix.complete for fix in traced)
    report = Report(model.name, model.provider, complete, model.usual_rate, 0, [], skipped)
    days = [day(commit.time) for commit in judged]
    coverage = Coverage(
        FixCounts(
            len(fixes),
            "file" if fixes.listed else "messages",
            traced=sum(bool(fix.inducing) for fix in traced),
        ),
        Period(len(judged), sum(fixed), min(days, default=None), max(days, default=None)),
        Unjudged(
            months,
            too_new=int((times > end).sum()),
            too_old=int(((times < start) & (times <= end)).sum()),
            no_source=len(mature) - len(judged),
        ),
        _trained_on(model, history, judged),
        _refusal(len(fixes), sum(fixed), len(fixed) - sum(fixed)),
    )
    if coverage.refusal:
        return Backtest(report, coverage, _rows(judged, fixed_by, None), None, None, None)

    figures = Figures(judged, fixed)
    gates = gating(scored, fixed_by, end, [rule.name for rule in active_rules(pipeline.settings)])
    rows = _rows(judged, fixed_by, figures)
    return Backtest(report, coverage, rows, figures, figures.outcome(), gates)


def _with_every_rule(pipeline: Pipeline) -> Assessor:
    """A rule that is off still gates under `fail-on`, and its record helps to decide on it."""
    repository, tips = pipeline.repository, pipeline.repository.tips
    settings = pipeline.settings._replace(mute=tuple(f"!{rule.name}" for rule in RULES))
    reader, predictor = ChangeReader(repository, settings), pipeline.predictor(tips)
    return Assessor(reader, predictor, Reference(repository), tips, None, pipeline.budget)


def _fixes_by_culprit(traced: Iterable[TracedFix]) -> dict[str, list[str]]:
    fixed_by = defaultdict(list)
    for fix in traced:
        for culprit in fix.inducing:
            fixed_by[culprit].append(fix.commit)
    return dict(fixed_by)


def _refusal(fixes: int, fixed: int, others: int) -> str | None:
    for count, what in (
        (fixes, "fixes"),
        (fixed, "later-fixed commits"),
        (others, "commits without a later fix"),
    ):
        if count < FEWEST:
            return f"too few {what} ({count}; it takes at least {FEWEST})"
    return None


def _trained_on(
    model: Model, history: History, judged: Sequence[Replayed]
) -> SeenInTraining | None:
    """The judged commits that lie in a history which the model was trained on."""
    positions = history.positions(commit.commit for commit in judged)
    times, index = history.index.time[positions], history.index
    seen = np.zeros(len(judged), bool)
    try:
        for source in model.trained_on:
            if index.position(source.newest) is not None:
                ancestors = within(np.sort(positions), history.ancestry(source.newest))
                seen |= np.isin(positions, ancestors)
            elif index.position(source.root) is not None:  # a fork, or an older clone
                seen |= times <= source.until
    except (KeyError, TypeError, ValueError) as error:
        raise model.damaged("its trained_on is not a list of commits and times") from error
    if not seen.any():
        return None
    return SeenInTraining(int(seen.sum()), day(int(times[seen].max()) + DAY))


def _rows(
    judged: Sequence[Replayed], fixed_by: dict[str, list[str]], figures: Figures | None
) -> list[JudgedCommit]:
    by_size = figures.alarms("elevated")["lines_added"].tolist() if figures else None
    return [
        JudgedCommit(
            commit.commit,
            day(commit.time),
            commit.subject,
            commit.probability,
            commit.percentile,
            commit.level,
            commit.lines_added,
            by_size[number] if by_size else None,
            fixed_by.get(commit.commit, []),
            commit.rules,
        )
        for number, commit in reversed(list(enumerate(judged)))
    ]
