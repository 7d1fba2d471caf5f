"""Numbers and ids in words."""


def short_id(commit: str) -> str:
    return commit[:7]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"
