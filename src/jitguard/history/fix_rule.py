"""Which messages say "fix" here: by the repository's own pattern, or else the built-in rules."""

from jitguard.history import fix_messages
from jitguard.settings import Settings
from jitguard.settings.patterns import text_matcher


def says_fix(message: str, settings: Settings) -> bool:
    if settings.fix_pattern is None:
        return fix_messages.is_fix(message)
    return text_matcher(settings.fix_pattern)(message)
