"""Compares the class metrics with the cases in JaSoMe's specifications, read from its clone."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import click

from jitguard.classes.calls import Calls
from jitguard.classes.codebase import Type
from jitguard.classes.facts import Method
from jitguard.classes.languages.java import JAVA
from jitguard.classes.metrics import NAMES, measure
from jitguard.git.process import decode
from jitguard.git.repository import Repository

from .. import arguments

COMMIT = "c9f56ec20a63cc43fa2330d23205292e8a52506d"
_SPECIFICATIONS = "src/test/groovy/org/jasome/metrics/calculators"
_EXPECTATION = re.compile(r'expect (\w+), containsMetric\("(\w+)", ([^/\n]*)\)')
_OF_METHODS = ("VG", "FOUT")  # what WMC, ClTCi and ClRCi are made of


class Check(NamedTuple):
    case: str
    metric: str
    expected: float
    ours: float


def checks(repository: Repository) -> Iterator[Check]:
    def read(path: str) -> str:
        return decode(next(repository.objects([f"{COMMIT}:{path}"])) or b"")

    for path in repository.text("ls-tree", "-r", "--name-only", COMMIT, _SPECIFICATIONS).split():
        pieces = re.split(r'(@Ignore.*\s*)?def "(.*)"\(\)', read(path))
        for ignored, title, case in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            files = re.findall(r"'''(.*?)'''", case, re.DOTALL) or [
                read(f"src/test/resources{name}") for name in re.findall(r'"(/\w+\.java)"', case)
            ]
            if "methodFromSnippet" in case:
                files = [f"class Holder {{{file}}}" for file in files]
            if not ignored:
                yield from _check_case(title, case, files)


def _check_case(title: str, case: str, files: list[str]) -> Iterator[Check]:
    for result, metric, value in _EXPECTATION.findall(case):
        if metric not in NAMES and metric.upper() not in _OF_METHODS:
            continue
        calculated = re.search(rf"def {result} = .*calculate\((\w+)", case)
        assert calculated, title
        variable = calculated[1]
        snippets = files[-1:] if variable.startswith("equivalent") else files
        codebase = JAVA.codebase(lambda path, text: JAVA.read(path, text.encode(), {}))
        for number, text in enumerate(snippets):
            codebase.put(f"{number}.java", text, JAVA.outline("", text.encode()))
        types = [one for path in codebase.blobs for one in codebase.types_in(path).values()]
        named = re.search(rf'\b{variable} = .*"([^"\n]+)"', case.partition("'''")[2])
        subject, method = _subject(types, named[1] if named else "")
        if metric in NAMES:
            ours = measure(codebase, subject)[metric] - 2 * ("methodFromSnippet" in case)
        elif metric == "VG":
            ours = subject.facts.methods[0].complexity
        else:
            assert method, title
            ours = sum(map(Calls(codebase, subject).__getitem__, method.chains.splitlines()))
        numbers = [Fraction(number) for number in re.findall(r"[\d.]*\d", value)]
        yield Check(title, metric, float(numbers[0] / (numbers[1] if numbers[1:] else 1)), ours)


def _subject(types: list[Type], name: str) -> tuple[Type, Method | None]:
    """The class of this name, or the one that has this method."""
    for one in types:
        if not name or f".{one.facts.name}".endswith(f".{name}"):
            return one, None
        for method in one.facts.methods:
            if re.search(rf"\b{method.callee.partition('/')[0]}\(", name):
                return one, method
    raise LookupError(name)


@click.command()
@click.argument("clone", type=arguments.EXISTING_FOLDER)
def main(clone: Path) -> None:
    """Check against CLONE, a clone of rodhilton/jasome, and list each difference."""
    results = list(checks(Repository(clone)))
    different = [check for check in results if abs(check.expected - check.ours) > 1e-3]
    for check in different:
        click.echo(f"{check.case}: {check.metric} is {check.ours:g}, not {check.expected:g}")
    click.echo(
        f"{len(results) - len(different)} of {len(results)} values agree, in "
        f"{len({check.case for check in results})} cases"
    )
    click.echo(f"No case for: {', '.join(sorted(set(NAMES) - {c.metric for c in results}))}")


if __name__ == "__main__":
    main()
