"""The opening of a backtest: what each gate would cost, and what it would catch."""

import math

from jitguard.backtest.gates import FEWEST_FIRINGS, GateRecord, Gating, RuleRecord
from jitguard.report.backtest.figures import Section, listed, shown

_BORNE_OUT = {"better": "yes", "worse": "no", "unclear": "unclear", None: "too few"}


def advice(gating: Gating) -> str:
    high, period = gating.gates[0], gating.period
    if high.stopped:
        level = (
            f"fail-at high would have stopped {_rate(high.per_month)} commits a month, and "
            f"{high.later_fixed / high.stopped:.0%} of those were later fixed. Stopping as many by "
            f"lines added alone gives {high.later_fixed_by_lines_added / high.stopped:.0%}, and "
            f"stopping at random gives {period.later_fixed / period.commits:.0%}."
        )
    else:
        level = "fail-at high would have stopped no commit."
    proven = [name for name, rule in gating.rules.items() if rule.verdict == "better"]
    if proven:
        return f"{level} Later fixes bear out {listed(proven)}, so start fail-on there."
    return f"{level} No rule is clearly borne out here, so choose among them by their cost."


def gates_section(gating: Gating) -> Section:
    return Section(
        ["Gate", "A month", "Lately", "In all", "Later fixed", "By lines"],
        list(map(_gate_row, gating.gates)),
        f"Of all {gating.period.commits:,} commits that are old enough to judge, with or without "
        "source code. A month: the commits stopped in one. Lately: the same among the newer ones. "
        "By lines: later fixed among as many commits, chosen by lines added alone. A commit is "
        "later fixed if a fix is traced back to it, so a bug that nobody has fixed counts as a "
        "false alarm.",
    )


def rules_section(gating: Gating) -> Section:
    return Section(
        ["Rule", "Fired on", "Later fixed", "Like size", "Borne out"],
        [_rule_row(name, rule) for name, rule in gating.rules.items()],
        "Like size: the share later fixed among commits that add as many lines. A rule is borne "
        f"out if its commits are clearly above that, which takes at least {FEWEST_FIRINGS} of "
        "them. Margins span the 95% confidence interval.",
    )


def _gate_row(gate: GateRecord) -> list[str]:
    counts = gate.later_fixed, gate.later_fixed_by_lines_added
    fixed = (f"{count:,} ({count / gate.stopped:.0%})" if gate.stopped else "-" for count in counts)
    rates = _rate(gate.per_month), _rate(gate.per_month_lately)
    return [f"{gate.setting} {gate.value}", *rates, f"{gate.stopped:,}", *fixed]


def _rule_row(name: str, rule: RuleRecord) -> list[str]:
    title = name if rule.active else f"{name} (off)"
    if not rule.fired:
        return [title, "none", "-", "-", "-"]
    share = f"{rule.share:.1%}" if rule.share >= 0.001 else "<0.1%"
    fixed = shown(rule.later_fixed, is_share=True)
    return [title, share, fixed, f"{rule.like_size:.0%}", _BORNE_OUT[rule.verdict]]


def _rate(per_month: float) -> str:
    if math.isnan(per_month):
        return "-"
    return "<0.1" if 0 < per_month < 0.1 else f"{per_month:,.1f}"
