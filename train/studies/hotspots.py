"""`python -m jitguard_train.studies.hotspots CLONES`: where do next year's fixes fall?"""

import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.stats import ttest_1samp

from jitguard.git.dates import YEAR, moment
from jitguard.git.repository import Repository
from jitguard.git.tree import files_of
from jitguard.history.past import History
from jitguard.history.repairs import RepairReader
from jitguard.hotspots import tree
from jitguard.hotspots.timeline import Timeline
from jitguard.report.progress import track
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader
from jitguard.store.version import digest

from .. import arguments
from ..clones import open_clone

TUNING = {
    "libuv/libuv": "6179e7af87413396d5853a1c3722c8b5749336c8",
    "scrapy/scrapy": "11079cb1c85b9e75a39a7269943c69d1a975d485",
    "caddyserver/caddy": "0cf03d32f7d99cf160d5375e8a40fbe3d910d515",
    "vuejs/core": "e2bede96134f757aad5c5b33ac9be055022dbfc8",
    "jhy/jsoup": "46b620860af930eedc193a705eaf7cea5aec89a6",
    "helix-editor/helix": "079a789e8cb08ead67f19e1971a1b7438b37354b",
    "Katello/katello": "583462de4feb3305b283d51802a757d5536ee02d",
    "fastify/fastify": "83e69762aff047940b376fc2a266d143499ef727",
}
TEST = {
    "apache/kafka": "1eb7644349cb07139d6a3c1ad1986979647cac99",
    "redis/redis": "4f8cdc2a1ea53e42955af758aabffee67cb455dd",
    "facebook/rocksdb": "1dfa7297933df05237ac11376d6cb69d32591b1d",
    "icsharpcode/ILSpy": "f4ac761a104cacbaf62a23c4c85af3f84aa79fab",
    "gohugoio/hugo": "7b5199fdeff7d7682e9f979f468d55bc7b67b934",
    "tokio-rs/tokio": "ea91b33ca57ff0581b38e735cc108f831bccbdaa",
    "pytest-dev/pytest": "df87db7b0462fb764ef73fa00561adf8ad047572",
    "vitejs/vite": "a98c8d95d552c6fa98ab66fb810f5b39ad5abf49",
    "eslint/eslint": "c27bc926e496985eb7911c09eb60914b2e4b5d0f",
    "silverstripe/silverstripe-framework": "8621411c119b24fdf92119e33e2649f59d1553f7",
}
_TOP = 0.1


class FileRecord(NamedTuple):
    """What is known of a file at the cut. Ages are in years."""

    size: int
    fix_ages: list[float]
    change_ages: list[float]

    def fixes(self, years: int) -> int:
        return sum(age < years for age in self.fix_ages)

    def changes(self, years: float) -> int:
        return sum(age < years for age in self.change_ages)


Ranking = Callable[[FileRecord], tuple[float, ...]]

# The ranking and the best window of "most changed" were chosen on TUNING, among CANDIDATES.
COMPARED: dict[str, Ranking] = {
    "hotspots": lambda file: (file.fixes(2), file.changes(2)),
    "most changed": lambda file: (file.changes(2),),
    "largest": lambda file: (file.size,),
}
CANDIDATES: dict[str, Ranking] = COMPARED | {
    "changes, 1 year": lambda file: (file.changes(1),),
    "changes, ever": lambda file: (file.changes(math.inf),),
    "fixes, 1 year": lambda file: (file.fixes(1), file.changes(1)),
    "fixes, 3 years": lambda file: (file.fixes(3), file.changes(3)),
    "fixes, 2 years, then size": lambda file: (file.fixes(2), file.size),
    "fixes, 3 years, then size": lambda file: (file.fixes(3), file.size),
    "fixes, halved each year": lambda file: (sum(0.5**a for a in file.fix_ages), file.changes(3)),
    "fixes + changes, 2 years": lambda file: (file.fixes(2) + file.changes(2),),
    "fixes x size, 3 years": lambda file: (file.fixes(3) * file.size, file.size),
    "(fixes + 1) x size, 2 years": lambda file: ((file.fixes(2) + 1) * file.size,),
    "(fixes + 1) x size, 3 years": lambda file: ((file.fixes(3) + 1) * file.size,),
}


class Forecast(NamedTuple):
    """A repository's files at the cut, and how often each was fixed in the year after it."""

    past: dict[str, FileRecord]
    later: dict[str, int]

    def share_in_top(self, ranking: Ranking) -> float:
        """A hash settles ties, as the order of paths could carry a signal."""
        ranked = sorted(self.past, key=lambda path: (ranking(self.past[path]), digest(path)))
        top = ranked[-math.ceil(_TOP * len(ranked)) :]
        return sum(self.later[path] for path in top) / sum(self.later.values())


def last_year_of(clones: Path, name: str, end: str) -> Forecast:
    with closing(open_clone(clones, name, end)) as repository:
        timeline = _timeline(repository, end)
        before = f"--before={moment(timeline.now - YEAR)}"
        cut = repository.text("rev-list", "-1", "--first-parent", before, end)
        with closing(open_clone(clones, name, cut)) as earlier:
            past = _past_of(earlier, cut)
        [at] = timeline.history.positions([cut]).tolist()
        fixes = [
            fix
            for fix in timeline.fixes(None).tolist()
            if not timeline.history.graph.descends(at, fix)
        ]
        fixed, _ = timeline.repaired(fixes, RepairReader(repository, Settings()), track)
    return Forecast(past, {path: len(fixed[timeline.present_name(path, at)]) for path in past})


def _past_of(repository: Repository, cut: str) -> dict[str, FileRecord]:
    """From the cut and its ancestors alone."""
    timeline = _timeline(repository, cut)
    reader = ChangeReader(repository, Settings())
    files = tree.of_the_product(reader, list(files_of(repository, cut).values()))
    by_hand = tree.written_by_hand(repository, files)
    fixes = timeline.since(timeline.fixes(None), 3 * YEAR).tolist()
    fixed, _ = timeline.repaired(fixes, RepairReader(repository, Settings()), track)
    changes = timeline.changes(timeline.commits)
    ages = ((timeline.now - timeline.index.time) / YEAR).tolist()
    return {
        path: FileRecord(
            size,
            [(timeline.now - fix.time) / YEAR for fix in fixed[path]],
            [ages[commit] for commit in changes[path]],
        )
        for path, _, size in files
        if path in by_hand
    }


def _timeline(repository: Repository, head: str) -> Timeline:
    return Timeline(repository, History(repository, Settings(), [head]), head)


def _print_comparison(years: dict[str, Forecast]) -> None:
    shares = {
        title: np.array([year.share_in_top(ranking) for year in years.values()])
        for title, ranking in COMPARED.items()
    }
    print(f"| Repository | Files | Fixes | {' | '.join(COMPARED)} |\n|---|--:|--:|--:|--:|--:|")
    for row, (name, year) in enumerate(years.items()):
        cells = " | ".join(f"{column[row]:.0%}" for column in shares.values())
        print(f"| {name} | {len(year.past):,} | {sum(year.later.values()):,} | {cells} |")
    print(f"| Mean | | | {' | '.join(f'{column.mean():.1%}' for column in shares.values())} |\n")
    for baseline in "most changed", "largest":
        leads = 100 * (shares["hotspots"] - shares[baseline])
        low, high = ttest_1samp(leads, 0).confidence_interval()
        print(
            f"Against {baseline}: {leads.mean():+.1f} points (95%: {low:+.1f} to {high:+.1f}); "
            f"ahead in {(leads > 0).sum()}, behind in {(leads < 0).sum()}."
        )


@click.command()
@arguments.clones
@click.option("--tuning", is_flag=True, help="Compare all candidates, on the other repositories.")
def main(clones: Path, tuning: bool) -> None:
    """What share of next year's fixes fall in the top 10% of files?"""
    ends = TUNING if tuning else TEST
    years = {name: last_year_of(clones, name, end) for name, end in ends.items()}
    if not tuning:
        _print_comparison(years)
        return
    for title, ranking in CANDIDATES.items():
        print(f"{np.mean([year.share_in_top(ranking) for year in years.values()]):.1%}  {title}")


if __name__ == "__main__":
    main()
