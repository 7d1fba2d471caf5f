"""How often a test that really fails is among the first that `jitguard tests` names.

    python -m jitguard_train.studies.chosen_tests CLONES RECORD.jsonl... [--repowise PROGRAM]

Each record comes from `faults`, and is named after its clone in the folder CLONES. For repowise,
first run `repowise init --no-prose` in each clone, and have git ignore what that writes.
"""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

import jitguard
from jitguard.source.file_version import version_of
from jitguard.source.heads import SymbolKind
from jitguard.source.kinds import Kind, is_source, kind_of

from .. import arguments
from .faults import run

_NAME_WEIGHT = 3  # in the baseline, beside a word near the edit


class Candidate(NamedTuple):
    path: str
    line: int
    title: str  # a pattern for its full name in the record
    words: frozenset[str] = frozenset()
    is_in_mixin: bool = False  # it then counts as failed if it did in any heir

    def is_among(self, failed: list[list[str]]) -> bool:
        place = str(Path(self.path).parent) if self.path.endswith(".go") else self.path
        names = (name for where, name in failed if where == place or self.is_in_mixin)
        return any(re.fullmatch(self.title, name) for name in names)


def words_of(text: str) -> frozenset[str]:
    """Whole names, and their parts."""
    found = re.findall(r"\w+", text) + re.findall(r"[A-Z]?[a-z]+", text)
    return frozenset(map(str.lower, found))


def candidates_in(clone: Path) -> Iterator[Candidate]:
    for path in run(clone, "git", "ls-files").stdout.splitlines():
        if is_source(path) and kind_of(path) is Kind.TEST:
            version = version_of(path, (clone / path).read_bytes())
            for test in version.outline.tests:
                if test.parent is None or test.parent.kind is SymbolKind.GROUP:
                    names = [".*" if "${" in name else re.escape(name) for name in test.names]
                    body = b"\n".join(version.lines[test.top - 1 : test.end]).decode()
                    words = words_of(" ".join([*test.names, body]))
                    head = version.code[test.parent.start - 1] if test.parent else b""
                    is_in_mixin = bool(re.match(rb"class (?!Test)\w+:", head))
                    title = " ".join([r"\w+", names[-1]] if is_in_mixin else names)
                    yield Candidate(path, test.start, title, words, is_in_mixin)


def by_names_and_words(clone: Path, tests: list[Candidate]) -> list[Candidate]:
    """Those that name the edited function or its class, or share rare words with the edit."""
    weights: dict[str, int] = {}
    for path in run(clone, "git", "diff", "--name-only").stdout.splitlines():
        patch = run(clone, "git", "diff", "--", path).stdout
        outline = version_of(path, (clone / path).read_bytes()).outline
        near = " ".join(re.findall(r"(?m)^[-+ ](?![-+]{2})(.*)", patch))
        weights = dict.fromkeys(words_of(near), 1) | weights
        for start in re.findall(r"(?m)^@@ \S+ \+(\d+)", patch):
            if function := outline.function_at(int(start) + 3):
                names = function.qualified_name.lower().split(".")
                weights |= dict.fromkeys(names, _NAME_WEIGHT)
    counts = Counter(word for test in tests for word in test.words & weights.keys())
    gains = {word: weights[word] * math.log(len(tests) / count) for word, count in counts.items()}
    return sorted(tests, key=lambda test: -math.fsum(gains.get(word, 0) for word in test.words))


def by_jitguard(clone: Path, tests: list[Candidate]) -> Iterator[Candidate]:
    at = {(test.path, test.line): test for test in tests}
    for test in jitguard.open(clone).tests().tests:
        as_inherited = re.escape(" ".join(re.split(r"::|\.", test.id)[-2:]))
        yield at.get((test.path, test.line), Candidate(test.path, test.line, as_inherited))


def by_repowise(
    clone: Path, tests: list[Candidate], program: str, known: dict[str, list[str]]
) -> list[Candidate]:
    """Without coverage it names whole files for whole files, so their tests count in order."""
    changed = run(clone, "git", "diff", "--name-only").stdout
    if changed not in known:
        run(clone, "git", "add", "-u")
        known[changed] = run(clone, program, "impacted-tests", "--format=list").stdout.split()
    return [test for path in known[changed] for test in tests if test.path == path]


def rank_of_failure(ranked: Iterable[Candidate], failed: list[list[str]]) -> float:
    return next((rank for rank, test in enumerate(ranked, 1) if test.is_among(failed)), math.inf)


@click.command(help=__doc__)
@arguments.clones
@click.argument("records", type=arguments.EXISTING_FILE, nargs=-1, required=True)
@click.option("--repowise", metavar="PROGRAM")
def main(clones: Path, records: tuple[Path, ...], repowise: str | None) -> None:
    ranks = defaultdict(list)  # by the kind of fault, the project and the method
    for record in records:
        clone, chance = clones / record.stem, Random(0)
        faults = list(map(json.loads, record.read_text().splitlines()))
        run(clone, "git", "reset", "--hard", faults[0]["commit"]).check_returncode()
        tests = list(candidates_in(clone))
        known: dict[str, list[str]] = {}
        print(f"{record.stem}: {len(tests)} tests at {faults[0]['commit'][:8]}")
        for fault in faults:
            run(clone, "git", "apply", feed=fault["patch"]).check_returncode()
            methods = {
                "jitguard": list(by_jitguard(clone, tests)),
                "names and words": by_names_and_words(clone, tests),
                "random": chance.sample(tests, len(tests)),
            }
            if repowise:
                methods["repowise"] = by_repowise(clone, tests, repowise, known)
            run(clone, "git", "reset", "--hard")
            for method, ranked in methods.items():
                for project in record.stem, "(all)":
                    rank = rank_of_failure(ranked, fault["failed"])
                    ranks[fault["kind"], project, method].append(rank)
    print("faults, and those with a failing test among the first 3, the first 10, and all named")
    for (kind, project, method), found in sorted(ranks.items()):
        within = (sum(rank <= most for rank in found) for most in (3, 10, 1e9))
        shares = "".join(f"{count:5} {count / len(found):4.0%}" for count in within)
        print(f"{kind:8}{project:12}{method:16}{len(found):4}{shares}")


if __name__ == "__main__":
    main()
