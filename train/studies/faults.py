"""Seeds faults in a project, runs its real suite on each, and records the tests that fail.

    python -m jitguard_train.studies.faults CLONE RECORD.jsonl pytest -- venv/bin/pytest tests
    python -m jitguard_train.studies.faults CLONE RECORD.jsonl go
    python -m jitguard_train.studies.faults CLONE RECORD.jsonl mocha -- npx mocha test

It edits the clone and runs its code, so give it a scratch one, without a network. `chosen_tests`
ranks from the record.
"""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import TextIO

import click

from jitguard.source.file_version import version_of
from jitguard.source.kinds import Kind, is_source, kind_of

from .. import arguments

Failures = set[tuple[str, str]]  # a file, or a Go package's folder, and a test's full name

_SECONDS = 90  # of one run of a suite; a fault that makes it hang is left out
_EDITS = {  # by ending: a condition is negated, a call is dropped, or nothing is returned
    ".py": [
        (r"^(\s*(?:el)?if )(.+):$", r"\1not (\2):"),
        (r"^(\s*)[\w.]+\(.*\)$", r"\1pass"),
        (r"^(\s*return )(?!None$).*[^(\[{,]$", r"\1None"),
    ],
    ".go": [
        (r"^(\s*(?:\} else )?if (?:.*; )?)(.+) \{$", r"\1!(\2) {"),
        (r"^(\s*)([\w.]+\(.*\))$", r"\1if false { \2 }"),
        (r"^(\s*return )(?!nil$)[^,{]+$", r"\1nil"),
    ],
    ".js": [
        (r"^(\s*(?:\} else )?if )(\(.+\)) \{$", r"\1(!\2) {"),
        (r"^(\s*)[\w.]+\(.*\);?$", r"\1;"),
        (r"^(\s*return ).*[\w)];?$", r"\1undefined;"),
    ],
}


def run(clone: Path, *command: str, feed: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=clone,
        input=feed,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_SECONDS,
    )


def product_files(clone: Path) -> list[str]:
    paths = run(clone, "git", "ls-files").stdout.splitlines()
    code = (path for path in paths if is_source(path) and kind_of(path) is Kind.CODE)
    return [path for path in code if Path(path).suffix in _EDITS and "example" not in path]


def seeded(clone: Path) -> Iterator[None]:
    """Makes one fault at a time, drawn evenly from all that the product's functions allow."""
    faults = []
    for path in product_files(clone):
        version = version_of(path, (clone / path).read_bytes())
        for index, line in enumerate(version.lines):
            if version.code[index].strip() and version.outline.function_at(index + 1):
                for pattern, replacement in _EDITS[Path(path).suffix]:
                    if match := re.match(pattern, line.decode()):
                        faults.append((path, index, match.expand(replacement)))
    Random(0).shuffle(faults)
    for path, index, faulty in faults:
        lines = (clone / path).read_text().split("\n")
        lines[index] = faulty
        (clone / path).write_text("\n".join(lines))
        yield


def undone(clone: Path) -> Iterator[None]:
    """Takes back the product's part of each fix that still applies, the newest first."""
    paths = product_files(clone)
    log = run(clone, "git", "log", "--no-merges", "--format=%H %s", "--", *paths).stdout
    for commit in re.findall(r"(?im)^(\w+) (?!.*(?:typ|doc|lint|comment)).*\bfix", log):
        patch = run(clone, "git", "show", "--format=", commit, "--", *paths).stdout
        if run(clone, "git", "apply", "-R", feed=patch).returncode == 0:
            yield


def pytest_failures(clone: Path, command: list[str]) -> Failures | None:
    """None, here and below, if the code does not even load."""
    result = run(clone, *command, "-q", "--tb=no", "-rfE", "-p", "no:cacheprovider")
    failed = re.findall(r"(?m)^(?:FAILED|ERROR) (\S+?)::([\w:]+)", result.stdout)
    found = {(path, name.replace("::", " ")) for path, name in failed}
    return found if result.returncode in (0, 1) else None


def mocha_failures(clone: Path, command: list[str]) -> Failures | None:
    with tempfile.NamedTemporaryFile() as report:
        run(clone, *command, "--exit", "-R", "json", "-O", f"output={report.name}")
        failed = json.loads(report.read() or "{}").get("failures")
    if failed is None:
        return None
    in_files = (test for test in failed if test.get("file"))
    return {(str(Path(test["file"]).relative_to(clone)), test["fullTitle"]) for test in in_files}


def go_failures(clone: Path, options: list[str]) -> Failures | None:
    """A panic ends the program, so it is started again for the tests that are left."""
    files = run(clone, "git", "ls-files", "*_test.go").stdout.splitlines()
    found: Failures = set()
    for folder in sorted({str(Path(path).parent) for path in files if "example" not in path}):
        with tempfile.TemporaryDirectory() as scratch:
            program = f"{scratch}/tests"
            if run(clone / folder, "go", "test", "-c", "-vet=off", "-o", program).returncode:
                return None
            left = run(clone / folder, program, "-test.list=^Test").stdout.split()
            while left:
                only = f"-test.run=^({'|'.join(left)})$"
                output = run(clone / folder, program, "-test.v", only, *options).stdout
                begun = re.findall(r"(?m)^=== RUN +(\w+)$", output)
                passed = re.findall(r"(?m)^--- (?:PASS|SKIP): (\w+)", output)
                found |= {(folder, name) for name in begun if name not in passed}
                left = [name for name in left if begun and name not in begun]
    return found


_SUITES: dict[str, Callable[[Path, list[str]], Failures | None]] = {
    "pytest": pytest_failures,
    "mocha": mocha_failures,
    "go": go_failures,
}


@click.command(help=__doc__)
@click.argument("clone", type=arguments.EXISTING_FOLDER)
@click.argument("record", type=click.File("a"))
@click.argument("suite", type=click.Choice(list(_SUITES)))
@click.argument("command", nargs=-1)
@click.option("--seeded", "seeded_count", default=30, help="Faults that a test notices.")
@click.option("--undone", "undone_count", default=5)
def main(
    clone: Path,
    record: TextIO,
    suite: str,
    command: tuple[str, ...],
    seeded_count: int,
    undone_count: int,
) -> None:
    clone = clone.resolve()
    failures = partial(_SUITES[suite], clone, list(command))
    always = failures()
    if always is None:
        raise click.ClickException("the suite does not run")
    print(f"{len(always)} tests fail without a fault", flush=True)
    head = run(clone, "git", "rev-parse", "HEAD").stdout.strip()

    def noticed(faults: Iterator[None]) -> Iterator[dict[str, object]]:
        for _ in faults:
            patch = run(clone, "git", "diff").stdout
            try:
                failed = (failures() or set()) - always
            except subprocess.TimeoutExpired:
                failed = set()
            finally:
                run(clone, "git", "checkout", ".")
            if failed:
                yield {"commit": head, "patch": patch, "failed": sorted(failed)}

    for make, count in (seeded, seeded_count), (undone, undone_count):
        tried = islice(make(clone), 3 * count)
        for fault in islice(noticed(tried), count):
            print(json.dumps({"kind": make.__name__, **fault}), file=record, flush=True)


if __name__ == "__main__":
    main()
