"""Compares Python's WMC and counts with radon's, on every file of a clone."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from radon.visitors import ComplexityVisitor

from jitguard.classes.facts import MODULE
from jitguard.classes.languages.python import PYTHON
from jitguard.git.repository import Repository

from .. import arguments


def ours(path: str, content: bytes) -> dict[str, tuple[int, int]]:
    """WMC and NM of each unit, by its name within the file."""
    source = PYTHON.read(path, content, {})
    return {
        one.name.removeprefix(source.package): (
            sum(method.complexity for method in one.methods),
            len(one.methods),
        )
        for one in source.classes
    }


def radons(content: bytes) -> dict[str, tuple[int, int]]:
    visitor = ComplexityVisitor.from_code(content)
    units = {MODULE: visitor.functions, **dict(_classes(visitor.classes, ""))}
    return {
        name: (sum(1 + _branches(one) for one in functions), len(functions))
        for name, functions in units.items()
    }


def _classes(classes: list[Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for one in classes:
        yield prefix + one.name, one.methods
        yield from _classes(one.inner_classes, f"{prefix}{one.name}.")


def _branches(function: Any) -> int:
    """Radon lists a function inside another apart. Here it is part of the outer one."""
    return int(function.complexity) - 1 + sum(map(_branches, function.closures))


@click.command()
@click.argument("clone", type=arguments.EXISTING_FOLDER)
def main(clone: Path) -> None:
    """Check the Python files at HEAD in CLONE, and list each difference."""
    repository, tally = Repository(clone), Counter[str]()
    for path in filter(
        PYTHON.owns, repository.text("ls-tree", "-rz", "--name-only", "HEAD").split("\0")
    ):
        content = repository.blob(f"HEAD:{path}") or b""
        found, expected = ours(path, content), radons(content)
        for name in sorted(found.keys() | expected.keys()):
            one, other = found.get(name, (-1, -1)), expected.get(name, (-1, -1))
            if one == other == (0, 0) and name == MODULE:
                continue
            tally.update({"units": 1, "WMC": one[0] == other[0], "NM": one[1] == other[1]})
            if one != other:
                click.echo(f"{path} {name}: WMC and NM are {one}, and {other} in radon")
    click.echo(
        f"Of {tally['units']} units, WMC agrees in {tally['WMC']:d} and NM in {tally['NM']:d}"
    )


if __name__ == "__main__":
    main()
