"""The default model's card, written from the figures in its model.json."""

from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from jitguard.model.folder import Provenance

from ..markdown import side_by_side, table, with_interval
from .accuracy import Accuracy, Comparison
from .corpus import projects

_MEASURES = {
    "auc": "AUC",
    "top_tenth": "Bugs in the top 10%",
    "auc_within_size": "AUC within size deciles",
    "hunk_in_first_three": "Fixed hunk in the first three",
}
_TRUTHS = {"apachejit": "ApacheJIT", "culprits": "named culprits", "szz": "jitguard label"}
_CARD = """# The default model

This model scores each hunk of logic in a change, and then the change. It is the mean of
{members} small networks with {weights:,} weights in all. It learned from {commits:,} commits of
{repositories} public repositories in {languages}.
[The default model](../../docs/methods/model.md) explains the method and its limits.
One command rebuilds the weights and this page:

```sh
python -m jitguard_train.default.rebuild --clones CLONES --data DATA --out models/default
```

## How to read the tables

Each cell has the model's figure, and then that of sorting the commits by lines added.

- **AUC** is the chance that a defective commit ranks above a clean one. Guessing gives .5.
- **Bugs in the top 10%** is the share of the defective commits that are in the riskiest tenth.
- **AUC within size deciles** compares a commit only with those in the same tenth by size, so it
  shows what the model knows besides size.
- **Fixed hunk in the first three** is how often the three riskiest hunks include one that was later
  fixed, beside how often the three largest do. It counts the commits that have such a hunk among
  five or more, and takes the fixed hunks from `jitguard label` in every repository.

**Lead** is the model's mean minus that of lines added, with its 95% interval. The interval is
paired, and comes from leaving out each twentieth of the histories in turn. It covers chance in
these repositories, and not how much other repositories may differ.

All labels are automatic. A commit is defective if a later message names it by its hash as the cause
of a defect, or if the data set ApacheJIT (Keshavarz and Nagappan, MSR 2022) says so, or if
`jitguard label` blames it. The column Labels says which.

## Test

These repositories took no part in training or in choosing this model. Earlier results on them did
prompt the use of ApacheJIT's labels in training, so they may flatter the model a little.

### All commits

Every commit but merges counts, and lines added are those of the whole change, without lock files
and generated or vendored files. The hunks are those of the product and of its tests' code.

{test_all}

Lines added rank differently when those of docs and data are left out. Against that count:

{test_all_without_docs}

### Commits that touch source code

Source code is any file in a programming language, tests included. Only its lines and hunks count.

{test_source}

When tests do not count as source code:

{test_source_without_tests}

## Validation

The choices of method were made on these repositories.

### All commits

{validation_all}

### Commits that touch source code

{validation_source}

## Calibration

This table sets the predicted probability beside the share of commits that `jitguard label` blames,
on the test and validation repositories together. Projects differ severalfold in how many of their
fixes can be found, and `jitguard retrain` calibrates the model to yours.

{calibration}
"""


class DefaultFacts(TypedDict):
    seed: int
    members: int
    weights: int
    commits: int
    languages: list[str]
    trained_on: list[Provenance]
    validation: dict[str, Comparison]  # by scope
    test: dict[str, Comparison]
    calibration: list[dict[str, float]]


def describe(facts: DefaultFacts) -> str:
    test, validation = facts["test"], facts["validation"]
    bands = [
        (f"{band['commits']:,}", f"{band['predicted']:.1%}", f"{band['observed']:.1%}")
        for band in facts["calibration"]
    ]
    return _CARD.format(
        members=facts["members"],
        weights=facts["weights"],
        commits=facts["commits"],
        repositories=len(facts["trained_on"]),
        languages=", ".join(facts["languages"]),
        test_all=_in_full(test["all"]),
        test_all_without_docs=_in_short(test["all_without_docs"]),
        test_source=_in_full(test["source"]),
        test_source_without_tests=_in_short(test["source_without_tests"]),
        validation_all=_in_full(validation["all"]),
        validation_source=_in_full(validation["source"]),
        calibration=table(["Commits", "Predicted", "Later fixed"], bands),
    )


def _in_full(comparison: Comparison) -> str:
    entries = {entry.name: entry for entry in projects("test", "validation")}
    rows = [
        [
            f"{name} ({entries[name].language})",
            _TRUTHS[entries[name].truth],
            f"{result['defective']:,} of {result['commits']:,}",
            *_cells([result]),
        ]
        for name, result in comparison["repositories"].items()
    ]
    rows += [[title, "", "", *cells] for title, *cells in _summary(comparison)]
    return table(["Repository", "Labels", "Defective", *_MEASURES.values()], rows)


def _in_short(comparison: Comparison) -> str:
    return table(["", *_MEASURES.values()], _summary(comparison))


def _summary(comparison: Comparison) -> list[list[str]]:
    leads = [with_interval(*comparison["lead"][name]) for name in _MEASURES]
    return [["**Mean**", *_cells(list(comparison["repositories"].values()))], ["**Lead**", *leads]]


def _cells(results: Sequence[Accuracy]) -> list[str]:
    sides = [r["model"] for r in results], [r["lines_added"] for r in results]
    return [side_by_side(fmean(row[name] for row in side) for side in sides) for name in _MEASURES]
