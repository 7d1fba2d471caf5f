"""Classes of tests that inherit from each other, and which of them a runner would run."""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from jitguard.testing.neighbourhood import Neighbourhood, Unit

_PLAIN_BASES = ("object", "ABC", "Generic", "Protocol")  # of Python; they make no class a test


class Families:
    def __init__(self, code: Neighbourhood) -> None:
        self._code = code
        self._naming: dict[str, list[tuple[str, int]]] = defaultdict(list)  # by the base's name
        for path, summary in code.summaries.items():
            for number, names in summary.bases.items():
                for name in names:
                    self._naming[name].append((path, number))
        self._parents, self._by_base = cache(self._parents_of), cache(self._children_by_base)
        self._running, self._classes = cache(self._classes_running), cache(self._classes_named)
        self.tests_in = cache(self._inherited_tests)

    def heirs(self, base: Unit) -> list[Unit]:
        return _kin(base, self._children) if base.name in self._naming else []

    def _inherited_tests(self, holder: Unit) -> list[Unit]:
        """Those that the class inherits and does not override."""
        tests, names = [], {member.name for member in self._code.members(holder)}
        for ancestor in _kin(holder, self._parents):
            for member in self._code.members(ancestor):
                if member.name not in names and self._code.is_test(member):
                    tests.append(member)
                names.add(member.name)
        return tests

    def running(self, test: Unit) -> list[Unit] | None:
        """The classes that run it, its own first. None if it simply runs where it stands."""
        classes = self._running(test.path, test.parent)
        if classes is None:
            return None
        return [each for each, tests in classes.items() if tests is None or test in tests]

    def _classes_running(self, path: str, number: int) -> dict[Unit, set[Unit] | None] | None:
        if number not in self._code.summaries[path].bases:
            return None
        own = self._code.units(path)[number]
        found: dict[Unit, set[Unit] | None] = {own: None} if self._is_run(own) else {}
        heirs = {heir: set(self.tests_in(heir)) for heir in self.heirs(own) if self._is_run(heir)}
        return None if found and not heirs else found | heirs

    def _is_run(self, holder: Unit) -> bool:
        """Python runs a class by its name, or by a base such as `TestCase` that comes from afar."""
        if holder.number in self._code.summaries[holder.path].idle:
            return False
        if not holder.path.endswith(".py") or holder.name.startswith("Test"):
            return True
        return any(
            name not in _PLAIN_BASES and self._base(name, each) is None
            for each in (holder, *_kin(holder, self._parents))
            for name in self._base_names(each)
        )

    def _base_names(self, holder: Unit) -> tuple[str, ...]:
        return self._code.summaries[holder.path].bases.get(holder.number, ())

    def _parents_of(self, heir: Unit) -> list[Unit]:
        return [base for name in self._base_names(heir) if (base := self._base(name, heir))]

    def _children(self, base: Unit) -> list[Unit]:
        return self._by_base(base.name).get(base, [])

    def _children_by_base(self, name: str) -> dict[Unit | None, list[Unit]]:
        """For all bases of that name at once, since hundreds may be called `TestCase`."""
        found = defaultdict(list)
        for path, number in self._naming.get(name, ()):
            child = self._code.units(path)[number]
            found[self._base(name, child)].append(child)
        return found

    def _base(self, name: str, heir: Unit) -> Unit | None:
        return next((each for each in self._classes(name, heir.path) if each != heir), None)

    def _classes_named(self, name: str, user: str) -> list[Unit]:
        """First those in sight of the file `user`, and then the nearest."""

        def nearness(base: Unit) -> tuple[bool, int]:
            is_in_sight = base.path == user or base.path in self._code.imported(user, name)
            return is_in_sight, len(posixpath.commonpath([base.path, user]))

        named = self._code.named(name)
        classes = [each for each in named if each.number in self._code.summaries[each.path].bases]
        return sorted(classes, key=nearness, reverse=True) if classes[1:] else classes


def _kin(start: Unit, next_of: Callable[[Unit], list[Unit]]) -> list[Unit]:
    """The nearest first. Names can lead in a circle."""
    found = [start]
    for each in found:
        found += [other for other in next_of(each) if other not in found]
    return found[1:]
