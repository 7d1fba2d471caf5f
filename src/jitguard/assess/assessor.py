"""From a change to its assessment."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from jitguard.assess import omissions
from jitguard.assess.anchors import anchors_of
from jitguard.assess.history_reasons import history_reasons
from jitguard.assess.levels import Ranking
from jitguard.assess.reasons import reasons_for
from jitguard.assess.reference import Reference, Scored
from jitguard.assess.result import PLACES, Assessment, Place, Report
from jitguard.assess.selection import Selection, changes_in
from jitguard.assess.stored import Outcome, StoredOutcomes
from jitguard.assess.usual import TELLING, Usual, unusual_in, usual_values
from jitguard.budget import Budget
from jitguard.features.metrics import Metrics
from jitguard.findings.checker import Checker
from jitguard.findings.finding import Inquiry
from jitguard.findings.unchecked import SCORE
from jitguard.git.change import MERGE, Change, Skipped
from jitguard.model.prediction import Prediction, Predictor
from jitguard.source.reader import ChangeReader
from jitguard.stakes.at_stake import at_stake

if TYPE_CHECKING:
    from jitguard.classes.risk import ClassAssessor

_WORTH_A_LOOK = 0.2  # of the riskiest hunk's risk
_AT_ONCE = 500  # commits that are looked up in the store


class Assessor:
    """Assesses any change whose parent is among `tips` or their ancestors."""

    def __init__(
        self,
        reader: ChangeReader,
        predictor: Predictor,
        reference: Reference,
        tips: Sequence[str],
        classes: "ClassAssessor | None",
        budget: Budget,
    ) -> None:
        self.reader, self.predictor, self.reference = reader, predictor, reference
        self.model, self.history = predictor.model, predictor.history
        self.classes, self.budget, self._tips = classes, budget, tips
        self.checker = Checker(reader, self.history, budget)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking((probability for probability, _ in self.recent), self.model.norms)

    @cached_property
    def _usual(self) -> dict[str, Usual]:
        columns = [Metrics._fields.index(name) for name in TELLING]
        rows = [[round(metrics[column]) for column in columns] for _, metrics in self.recent]
        return usual_values(TELLING, rows if self.ranking.size else [])

    @cached_property
    def recent(self) -> list[Scored]:
        if not (self.history.finished and self.reference.is_wanted):
            return []
        return self.reference.scores(self.predictor, self.reader, self.budget)

    @property
    def ran_out_of_time(self) -> bool:
        return not (self.history.finished and self.reference.finished)

    def warm_up(self) -> None:
        self.report([])
        if self.classes:
            self.classes.prepare()

    @cached_property
    def stored(self) -> StoredOutcomes:
        return StoredOutcomes(self.reader.repository, self.predictor)

    def outcomes(
        self, selected: Selection, with_anchors: bool = False
    ) -> Generator[Outcome, None, None]:
        # Classes come with notes on the whole run, and a time limit may cut reasons short.
        is_storable = selected.steps and not self.classes and not self.budget.is_hook
        found = self._at(selected.steps) if is_storable else map(self._outcome, selected.changes)
        for outcome in found:
            if with_anchors and isinstance(outcome, Assessment):
                outcome.anchors = anchors_of(outcome, self.reader.repository)
            yield outcome

    def report(self, changes: Iterable[Change | Skipped]) -> Report:
        return self.report_of(map(self._outcome, changes))

    def report_of(self, outcomes: Iterable[Outcome]) -> Report:
        def assessments() -> Iterator[Assessment]:
            outcome = None
            for outcome in outcomes:
                if isinstance(outcome, Skipped):
                    report.skipped.append(outcome)
                else:
                    yield outcome
            if self.classes and outcome:
                report.notes.extend(self.classes.notes)

        ranked_among, scale = self.ranking.size, self.ranking.scale
        lacks_something = self.ran_out_of_time or self.reference.lacks_objects
        report = Report(
            self.model.name,
            self.model.provider,
            self.history.are_complete(self._tips) and not lacks_something,
            scale.usual,
            ranked_among,
            changes=assessments(),
            skipped=[],
            scale=scale,
        )
        return report

    def assess(self, prediction: Prediction, always_explain: bool = False) -> Assessment:
        change, probability = prediction.change, prediction.probability
        level = self._level(prediction)
        inquiry, hunks = self.checker.inquiry(change, prediction.past), _places(prediction)
        findings, unchecked, resolutions = self.checker.check(inquiry)
        rules = [rule.name for rule in self.checker.rules]
        stakes, first = at_stake(inquiry, findings, resolutions), []
        unchecked += omissions.of_stakes(inquiry, unchecked)
        if hunks and (always_explain or level != "low"):
            least = 0 if always_explain else _WORTH_A_LOOK * hunks[0].share
            first = [hunk for hunk in hunks[:PLACES] if hunk.share >= least]
            told = {commit for finding in findings for commit in finding.commits}
            told.update(stake.commit for stake in stakes)
            hunks[: len(first)] = self._with_reasons(first, prediction, inquiry, told)
        assessment = Assessment(
            commit=change.commit,
            subject=change.subject,
            time=change.time,
            metrics=prediction.metrics,
            probability=probability,
            percentile=0,
            level=level,
            hunks=hunks,
            findings=findings,
            at_stake=stakes,
            place_count=len(first),
            checks=rules if change.merged else [SCORE, *rules],
            unchecked=[*unchecked, *omissions.unscored(prediction)],
            set_aside=[*omissions.set_aside(prediction)],
            is_scored=prediction.is_scored,
            is_merge=bool(change.merged),
            in_worktree=change.in_worktree,
            classes=self.classes.assess(change) if self.classes and not change.merged else None,
        )
        self._rank(assessment)
        return assessment

    def _level(self, scored: Prediction | Assessment) -> str:
        return self.ranking.level(scored.probability) if scored.is_scored else "low"

    def _rank(self, assessment: Assessment) -> None:
        """Set all that depends on HEAD. Nothing else may, as the rest is stored."""
        assessment.percentile = self.ranking.percentile(assessment.probability)
        assessment.level = level = self._level(assessment)
        assessment.unusual = unusual_in(assessment.metrics, self._usual) if level != "low" else []

    def _outcome(self, change: Change | Skipped) -> Outcome:
        if isinstance(change, Skipped):
            return change
        assessment = self.assess(self.predictor.predict(change))
        if change.merged and change.commit and assessment.is_clear and not assessment.at_stake:
            return Skipped(change.commit, MERGE)
        return assessment

    def _at(self, steps: Sequence[str]) -> Iterator[Outcome]:
        """From the store, or else worked out and kept there."""
        for start in range(0, len(steps), _AT_ONCE):
            batch = steps[start : start + _AT_ONCE]
            known = self._still_right(self.stored.among(batch))
            changes = changes_in(self.reader, [step for step in batch if step not in known])
            for step in batch:
                if (outcome := known.get(step)) is None:
                    outcome = self._outcome(next(changes))
                    self.stored.keep(step, outcome)
                yield outcome

    def _still_right(self, stored: dict[str, Outcome]) -> dict[str, Outcome]:
        """Ranked afresh, and without those that are now due reasons, or are due them no longer."""
        for step, outcome in list(stored.items()):
            if isinstance(outcome, Assessment):
                was_low = outcome.level == "low"
                self._rank(outcome)
                if was_low != (outcome.level == "low"):
                    del stored[step]
        return stored

    def _with_reasons(
        self,
        places: list[Place],
        prediction: Prediction,
        inquiry: Inquiry,
        told: set[str],
    ) -> list[Place]:
        assert prediction.features is not None
        explained: list[Place] = []
        for place, number in zip(places, prediction.riskiest_first, strict=False):
            logic = prediction.features.logic[number]
            recalled = list(history_reasons(inquiry, logic.file_number, logic.hunk, told))
            said = [
                each for other in explained if other.path == place.path for each in other.reasons
            ]
            reasons = reasons_for(self.predictor, prediction, number, recalled, said)
            explained.append(place._replace(reasons=reasons))
        return explained


def _places(prediction: Prediction) -> list[Place]:
    """One for each hunk, riskiest first, and without reasons yet."""
    places = []
    shares = (prediction.risks / prediction.risks.sum()).tolist()
    for number in prediction.riskiest_first:
        assert prediction.features is not None
        logic = prediction.features.logic[number]
        file, hunk = prediction.change.files[logic.file_number], logic.hunk
        start, end, line = map(file.line_in_file, (hunk.start, hunk.end, logic.first_line))
        places.append(Place(file.path, start, end, line, shares[number], []))
    return places
