"""The rules, in the order in which their findings are shown."""

from jitguard.errors import JitguardError
from jitguard.findings import (
    drops_test,
    missing_partner,
    overwrites_work,
    repeats_reverted,
    still_referenced,
    undoes_fix,
    watched_path,
)
from jitguard.findings.finding import Rule
from jitguard.settings import Settings

RULES = (
    overwrites_work.RULE,
    undoes_fix.RULE,
    repeats_reverted.RULE,
    drops_test.RULE,
    still_referenced.RULE,
    watched_path.RULE,
    missing_partner.RULE,
)


def active_rules(settings: Settings) -> list[Rule]:
    """A rule that gates is never silent, and `!` in `mute` turns on one that is off by default."""
    names = [rule.name for rule in RULES]
    muted = [name.removeprefix("!") for name in settings.mute]
    for key, given in (("fail-on", settings.fail_on), ("mute", muted)):
        if unknown := [name[:40] for name in given if name not in names]:
            raise JitguardError(f"{key}: no rule {unknown[0]!r}; the rules are {', '.join(names)}")
    return [
        rule
        for rule in RULES
        if rule.name in settings.fail_on
        or f"!{rule.name}" in settings.mute
        or (rule.is_default and rule.name not in settings.mute)
    ]
