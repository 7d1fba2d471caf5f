"""A backtest in the words and tables that the terminal and the page share."""

from collections.abc import Iterator

from jitguard.backtest.figures import AtLevel, Contest, Outcome
from jitguard.backtest.intervals import Measured, side_of
from jitguard.backtest.run import Backtest, Coverage, Period
from jitguard.report.backtest.figures import Part, Section, listed, shown
from jitguard.report.backtest.gates import advice, gates_section, rules_section
from jitguard.settings import FILE_NAME
from jitguard.wording import counted

METHODS = {"model": "jitguard", "lines_added": "Lines added", "smallest_first": "Smallest first"}
_LEVELS = {"high": "High", "elevated": "Elevated or high"}
_MEASURES = {
    "auc": "AUC",
    "auc_without_tests": "AUC, tests not counted",
    "auc_within_size": "AUC within size deciles",
    "top_tenth": "Caught in the top 10%",
}
_EFFORT = {
    "recall": "Caught in 20% of lines",
    "opened": "Commits opened for that",
    "popt": "Popt",
    "false_alarms": "False alarms before a hit",
}
_SHARES = ("top_tenth", "recall", "opened")
_VERDICTS = {
    "better": "jitguard catches more later-fixed commits than sorting by lines added.",
    "worse": "jitguard catches fewer later-fixed commits than sorting by lines added.",
    "unclear": "no clear difference in what jitguard and sorting by lines added catch.",
}
_OTHERWISE = {
    "better": "jitguard is clearly ahead in",
    "worse": "sorting by lines added is clearly ahead in",
    "unclear": "there is no clear difference in",
}


def parts(backtest: Backtest) -> list[Part]:
    """What to do, and then how the score compares with counting lines."""
    coverage, outcome, gating = backtest.coverage, backtest.outcome, backtest.gating
    scope = list(_scope(backtest))
    if not outcome or not gating:
        return [Part(f"No verdict: {coverage.refusal}.", scope, [])]
    flattered = ", on commits that the model has trained on" if coverage.trained_on else ""
    gates = [gates_section(gating), rules_section(gating)]
    tables = [_levels(outcome.levels), _ranking(outcome.measures), _effort(outcome.effort)]
    return [
        Part(f"What a gate would do{flattered}", [advice(gating)], gates),
        Part(
            f"Verdict on the alarms{flattered}: {_VERDICTS[outcome.verdict]}",
            [_catches(coverage.judged, outcome), *sentences_on_other_rows(outcome), *scope],
            tables,
        ),
    ]


def _scope(backtest: Backtest) -> Iterator[str]:
    coverage = backtest.coverage
    yield " ".join(_coverage(coverage, backtest.report.model))
    if trained := coverage.trained_on:
        yield (
            f"The model has trained on this history, which holds {trained.commits:,} of these "
            f"{counted(coverage.judged.commits, 'commit')}, so the figures flatter it. "
            f"--since {trained.unseen_since} judges later commits alone."
        )
    if coverage.refusal and coverage.fixes.source == "messages":
        yield (
            "If messages here do not say what they fix, give the tracker's export with --fixes "
            f"FILE, or set fix-pattern in {FILE_NAME}."
        )


def _catches(judged: Period, outcome: Outcome) -> str:
    total, fixed, level = judged.commits, judged.later_fixed, outcome.levels["elevated"]
    alarms, caught = level.alarms, level.model.caught
    return (
        f"Of {total:,} commits to source code, {fixed:,} ({fixed / total:.0%}) were later fixed. "
        f"jitguard would have raised {counted(alarms, 'alarm')} (elevated or high), caught "
        f"{caught:,} of those commits and missed {fixed - caught:,}. With as many alarms, sorting "
        f"by lines added catches {level.lines_added.caught:,}. The difference is "
        f"{shown(level.difference, is_share=True, sign='+')} of the later-fixed commits."
    )


def sentences_on_other_rows(outcome: Outcome) -> Iterator[str]:
    """Whatever in the tables could seem to contradict the verdict."""
    if side_of(outcome.levels["elevated"].difference) != outcome.verdict:
        yield "The two disagree on too few commits for that difference to be sure."
    titles = {"high": _LEVELS["high"], **_MEASURES}
    clauses = []
    for verdict, opening in _OTHERWISE.items():
        rows = [f'"{titles[row]}"' for row, its in outcome.other_verdicts.items() if its == verdict]
        if rows and verdict != outcome.verdict:
            clauses.append(f"{opening} {listed(rows)}")
    if clauses:
        yield f"The verdict is about those alarms alone. In the tables below, {'; '.join(clauses)}."


def _coverage(coverage: Coverage, model: str) -> Iterator[str]:
    judged, fixes, left_out = coverage.judged, coverage.fixes, coverage.left_out
    source = "Messages name" if fixes.source == "messages" else "The list links to"
    yield f"{source} {counted(fixes.commits, 'fix', 'fixes')}."
    if judged.commits:
        commits = counted(judged.commits, "commit")
        yield f"The model {model} scored {commits} from {judged.from_} to {judged.until}."
    last_months = f"from {counted(left_out.months, 'month')} before the last fix on"
    reasons = {
        f"too new for their bugs to be found ({last_months})": left_out.too_new,
        "before --since": left_out.too_old,
        "without source code": left_out.no_source,
    }
    counts = [f"{count:,} {reason}" for reason, count in reasons.items() if count]
    if counts and fixes.commits:
        yield f"Commits left out: {', '.join(counts)}."


def _levels(levels: dict[str, AtLevel]) -> Section:
    rows = []
    for name, title in _LEVELS.items():
        level = levels[name]
        for label, catch in ((title, level.model), ("  by lines added", level.lines_added)):
            shares = (shown(share, is_share=True) for share in (catch.recall, catch.precision))
            rows.append([label, f"{level.alarms:,}", f"{catch.caught:,}", *shares])
    return Section(
        ["Level", "Alarms", "Caught", "Of later-fixed", "Alarms right"],
        rows,
        'The verdict rests on "Elevated or high". Only commits to source code count from here on, '
        "so there may be fewer alarms than a gate has stops.",
    )


def _ranking(measures: dict[str, Contest]) -> Section:
    def cells(contest: Contest, is_share: bool) -> list[str]:
        ours, theirs, lead = contest
        return [shown(ours, is_share), shown(theirs, is_share), shown(lead, is_share, sign="+")]

    return Section(
        ["Riskiest first", METHODS["model"], METHODS["lines_added"], "Difference"],
        [[title, *cells(measures[name], name in _SHARES)] for name, title in _MEASURES.items()],
        "AUC: how often a later-fixed commit outranks another; 0.5 is chance. Fixes are not traced "
        "through tests, so leaving those out is the harder contest. Within size deciles, AUC shows "
        "what is known beyond size.",
    )


def _effort(effort: dict[str, dict[str, Measured]]) -> Section:
    def cell(name: str, method: str) -> str:
        figure = effort[name][method]
        return f"{figure.value:,.0f}" if name == "false_alarms" else shown(figure, name in _SHARES)

    return Section(
        ["On a budget of lines", *METHODS.values()],
        [[title, *(cell(name, method) for method in METHODS)] for name, title in _EFFORT.items()],
        "This is another contest than the verdict's: here jitguard sorts by risk per changed line. "
        "It rewards opening many small commits, so smallest first is the baseline to beat. Popt: "
        "how close the order is to the best for finding later-fixed commits in few lines, from 0 "
        "to 1.",
    )
