"""The tests most likely to fail on a change. The edited places take turns to name their best.

rank_tests(repository, settings, history, change, top=10).tests
"""

import heapq
from collections.abc import Iterator

from jitguard.budget import Track, silent
from jitguard.git.change import Change
from jitguard.git.repository import Repository
from jitguard.git.tree import Trees
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.detection import syntax_of
from jitguard.source.kinds import Kind, kind_of
from jitguard.testing.clues import Detective, Leads, TestClue
from jitguard.testing.companions import Companions
from jitguard.testing.neighbourhood import Neighbourhood, Unit, nearest_files, summaries_of
from jitguard.testing.places import places_in
from jitguard.testing.result import RankedTest, TestsToRun, Unreached
from jitguard.testing.runners import Runners, commands
from jitguard.wording import counted

_MOST_PLACES = 40  # those with the most edited lines
_MOST_FILES = 100
_WORTH_TELLING = 0.25  # a clue, beside the strongest
_AFTER_EACH = 0.8  # what is left of a place's claim to the next rank, each time that it gets one


def rank_tests(
    repository: Repository,
    settings: Settings,
    history: History,
    change: Change,
    top: int,
    track: Track = silent,
) -> TestsToRun:
    """`history` must hold the change's parent."""
    files = [file for file in change.files if kind_of(file.path, file.is_test) is not Kind.DOCS]
    files.sort(key=lambda file: -file.lines_added - file.lines_deleted)
    notes = [f"{file.path} was not read: {file.why_unread}" for file in files if file.why_unread]
    is_whole, files = len(files) <= _MOST_FILES, files[:_MOST_FILES]
    tree = Trees(repository).of(change.commit)
    companions = Companions(repository, settings, history, change.parent, files)
    paths, is_all = nearest_files(tree, settings, [f.path for f in files], companions.partners)
    blobs = {path: tree.blobs[path] for path in paths}
    code = Neighbourhood(summaries_of(repository, settings, blobs, track), tree)
    detective = Detective(code, companions)
    if not is_all:
        notes.append(f"tests were looked for only in the {len(paths)} files nearest to the change")
    if unread := len(paths) - len(code.summaries):
        notes.append(f"left out {counted(unread, 'file')}: too large, or not in this clone")
    if not detective.count:
        return TestsToRun([], [], [], ["found no tests of a known kind here", *notes])

    places = [place for file in files for place in places_in(file, code)]
    places.sort(key=lambda place: -len(place.lines))
    if len(places) > _MOST_PLACES or not is_whole:
        notes.append(f"the change is large, so only its {_MOST_PLACES} largest edits were followed")
    evidence = {place.unit: detective.evidence(place, top) for place in places[:_MOST_PLACES]}
    unreached = [] if unread else list(_unreached(evidence, code, settings))
    runners, tests, addresses = Runners(repository, change.commit), [], []
    for test, clues in _in_turns(list(evidence.values()), top):
        address = runners.address(test.path, code.names_of(test), test.start)
        addresses.append(address)
        reason = _reason(clues)
        runner = address.runner if address.has_command else None
        tests.append(RankedTest(address.id, test.path, test.start, runner, reason))
    if not tests:
        notes.append("no test seems to bear on this change" if places else "no code has changed")
    return TestsToRun(tests, commands(addresses), unreached, notes)


def _unreached(
    evidence: dict[Unit, Leads], code: Neighbourhood, settings: Settings
) -> Iterator[Unreached]:
    """Only in a language that has tests, as calls from any other cannot be followed."""
    tested = {_family(path) for path, summary in code.summaries.items() if summary.tests}
    for unit, found in sorted(evidence.items()):
        is_product = kind_of(unit.path, settings.calls_test(unit.path)).is_product
        is_function = unit.kind == "function" and unit.number >= 0
        if is_function and is_product and not found.is_reached and _family(unit.path) in tested:
            yield Unreached(unit.path, unit.start, unit.qualified_name)


def _family(path: str) -> object:
    """Languages that import alike call each other, as Java and Kotlin do."""
    return syntax_of(path).modules or syntax_of(path).name


def _in_turns(evidence: list[Leads], top: int) -> Iterator[tuple[Unit, list[TestClue]]]:
    offers = []
    for found in evidence:
        weights = ((-sum(clue.weight for clue in each), test) for test, each in found.clues.items())
        for turn, (weight, test) in enumerate(heapq.nsmallest(top, weights)):
            offers.append((weight * _AFTER_EACH**turn, test, found.clues[test]))
    chosen: dict[Unit, list[TestClue]] = {}
    for _, test, clues in sorted(offers):
        chosen.setdefault(test, clues)
    yield from list(chosen.items())[:top]


def _reason(clues: list[TestClue]) -> str:
    enough = _WORTH_TELLING * max(clues).weight
    return "; ".join(clue.text for clue in clues if clue.weight >= enough)
