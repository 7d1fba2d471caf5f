"""Reports made to order."""

import io

from jitguard.assess.levels import Scale
from jitguard.assess.result import Assessment, Place, Report
from jitguard.features.metrics import Metrics
from jitguard.findings.finding import Finding
from jitguard.report.terminal import Screen
from tests.repos import START

SCALE = Scale(0.1, 0.2, 0.4)
LOGIC = "".join(
    f"def step_{n}(pool):\n    if pool.size > {n}:\n        return pool.take({n}) + 1\n"
    for n in range(30)
)


def change(number=0, subject="Change", path="pool.py", **fields):
    usual = {
        "commit": f"{number:07x}0" * 5,
        "subject": subject,
        "time": START,
        "metrics": Metrics(*[1] * len(Metrics._fields)),
        "probability": 0.5,
        "percentile": 99,
        "level": "high",
        "hunks": [Place(path, 3, 4, 3, 1.0, ["file fixed 2 times"])],
        "findings": [],
        "checks": ["score"],
        "unchecked": [],
        "set_aside": [],
        "is_scored": True,
        "place_count": 1,
    }
    return Assessment(**usual | fields)


def report(changes, complete=True, skipped=(), scale=SCALE):
    provider = "CPUExecutionProvider"
    return Report("default", provider, complete, 0.1, 300, iter(changes), [*skipped], scale=scale)


def screen_in(encoding):
    screen = Screen(io.TextIOWrapper(io.BytesIO(), encoding))
    screen.width = 80
    return screen


def finding(text, path="pool.py", line=7):
    return Finding("missing-partner", path, line, [], f"{text} changed with {path}")
