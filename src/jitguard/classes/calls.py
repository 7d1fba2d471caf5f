"""Follows chains such as `pool.take().close()` through the codebase's declared types."""

from jitguard.classes.codebase import Codebase, Type
from jitguard.classes.facts import CALLED_EARLIER, ELEMENT, OF_TYPE, SUPER, THIS


class Calls(dict[str, int]):
    """For each chain in one class, how many of its steps call a method of the codebase.

    `reached` gathers the classes that the chains lead to.
    """

    def __init__(self, codebase: Codebase, caller: Type) -> None:
        self.reached: set[Type | None] = set()
        self._codebase, self._caller = codebase, caller

    def __missing__(self, chain: str) -> int:
        calls = self[chain] = self.follow(chain)
        return calls

    def follow(self, chain: str) -> int:
        codebase, caller, steps = self._codebase, self._caller, chain.split(" ")
        first, calls = steps[0], 0
        if first.startswith(OF_TYPE):
            calls = self._go_on(caller, first[1:], steps[1:])
        elif first == THIS:
            calls = self._go_on(caller, THIS, steps[1:])
        elif first == SUPER:
            if parents := codebase.parents(caller):
                calls = self._go_on(parents[0], THIS, steps[1:])
        elif start := codebase.start(steps, caller):
            scope, rest, is_named = start
            if is_named:
                self.reached.add(scope)
            calls = self._go_on(scope, THIS, rest)
        return calls

    def _go_on(self, owner: Type, declared: str, steps: list[str]) -> int:
        """From a value whose type is written `declared` in the class `owner`.

        A type is looked up only when a step goes on from it, as that may mean parsing its file.
        """
        calls, elements = 0, 0
        for step in steps:
            if step == CALLED_EARLIER:
                calls = 0
            elif step == ELEMENT:
                elements += 1
            elif not declared or declared.count("[") != elements:
                declared = ""
            elif step != THIS:
                name = declared.partition("[")[0] if elements else declared
                current = owner if name == THIS else self._codebase.find(name, owner)
                if current and (member := self._codebase.member(step, current)):
                    (owner, declared), elements = member, 0
                    self.reached.add(owner)
                    calls += "/" in step
                else:
                    declared = ""
        return calls
