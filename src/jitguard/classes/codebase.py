"""One language's classes at one commit: what a name means, and who inherits from whom.

Only an outline of each file is kept at hand. Files are parsed when a question reaches them, so
the cost of a question does not grow with the codebase.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from jitguard.classes.facts import THIS, Class, Outline, Source, UnreadableError, short_name

_LONGEST_DESCENT = 64  # generations above a class


class Type:
    """A class in its place. Two files may declare the same name."""

    def __init__(self, path: str, source: Source, facts: Class, outer: "Type | None") -> None:
        self.path, self.source, self.facts = path, source, facts
        self.enclosing: list[Type] = [self, *outer.enclosing] if outer else [self]
        self.inner: dict[str, Type] = {}
        # The type of each field, by name, and of each method, by callee. The first one counts.
        self.members = {field.name: field.type for field in facts.fields}
        self.members |= {method.callee: method.returns for method in reversed(facts.methods)}
        if outer:
            outer.inner[short_name(facts.name)] = self


class Start(NamedTuple):
    """Where a chain that begins with a bare name enters the codebase, and its steps from there."""

    type: Type
    steps: list[str]
    is_named: bool = True  # false where the class is only the scope of the first step


class Codebase(ABC):
    """A language supplies the three abstract methods, which are its rules for names."""

    def __init__(self, load: Callable[[str, str], Source]) -> None:
        self._load = load  # by path and blob
        self.blobs: dict[str, str] = {}
        self._outlines: dict[str, Outline] = {}
        self._declaring: dict[str, set[str]] = {}  # paths, by a name in their outlines
        self._extending: dict[str, set[str]] = {}
        self._types: dict[str, dict[str, Type]] = {}
        self._forget()

    @abstractmethod
    def look_up(self, name: str, within: Type) -> Type | None:
        """The class that a name, perhaps with dots, means inside another."""

    @abstractmethod
    def look_up_parents(self, heir: Type) -> Iterable[Type | None]:
        """As `look_up`, for each parent. It may not ask for `parents` or `lineage`."""

    @abstractmethod
    def start(self, steps: list[str], caller: Type) -> Start | None:
        """For a chain whose first step is no local variable."""

    def put(self, path: str, blob: str, outline: Outline) -> None:
        self.remove(path)
        self.blobs[path], self._outlines[path] = blob, outline
        for paths, names in zip((self._declaring, self._extending), outline, strict=True):
            for name in names:
                paths.setdefault(name, set()).add(path)
        self._forget()

    def remove(self, path: str) -> None:
        if self.blobs.pop(path, None) is None:
            return
        outline = self._outlines.pop(path)
        for paths, names in zip((self._declaring, self._extending), outline, strict=True):
            for name in names:
                paths[name].discard(path)
                if not paths[name]:
                    del paths[name]
        self._types.pop(path, None)
        self._forget()

    def to_stored(self) -> tuple[Any, ...]:
        return self.blobs, self._outlines, self._declaring, self._extending

    def restore(self, stored: tuple[Any, ...]) -> None:
        """For one that is still empty."""
        self.blobs, self._outlines, self._declaring, self._extending = stored

    def files_declaring(self, name: str) -> Collection[str]:
        """Those whose outline has this short name."""
        return self._declaring.get(name, ())

    def source(self, path: str) -> Source:
        return self._load(path, self.blobs[path])

    def types_in(self, path: str) -> dict[str, Type]:
        if path not in self._types:
            source = self.source(path)
            types: dict[str, Type] = {}
            for facts in source.classes:
                types[facts.name] = Type(path, source, facts, types.get(facts.outer))
            self._types[path] = types
        return self._types[path]

    def has(self, key: tuple[str, str]) -> bool:
        """Whether the file of this path declares the class of this full name."""
        path, name = key
        return path in self.blobs and name in self.types_in(path)

    def find(self, name: str, within: Type) -> Type | None:
        """`look_up`, remembered. None stands for a class outside the codebase."""
        meanings = self._meanings[within]
        if name not in meanings:
            meanings[name] = self.look_up(name, within)
        return meanings[name]

    def member(self, step: str, of: Type) -> tuple[Type, str] | None:
        """For a field, method or inner class, perhaps inherited: who declares it, and its type."""
        if step in of.members:
            return of, of.members[step]
        name, is_call, _ = step.partition("/")
        with_any_arguments = f"{name}/*" if is_call else step
        for owner in self.lineage(of):
            members = owner.members
            if step in members:
                return owner, members[step]
            if with_any_arguments in members:
                return owner, members[with_any_arguments]
            if step in owner.inner:
                return owner.inner[step], THIS
        return None

    def parents(self, heir: Type) -> list[Type]:
        if heir not in self._parents:
            found = (one for one in self.look_up_parents(heir) if one and one is not heir)
            self._parents[heir] = list(dict.fromkeys(found))
        return self._parents[heir]

    def lineage(self, heir: Type) -> list[Type]:
        """The class, then its ancestors, nearest first."""
        if not heir.facts.parents:
            return [heir]
        if heir not in self._lineages:
            self._lineages[heir] = ancestry(heir, self.parents)
        return self._lineages[heir]

    def children(self, parent: Type) -> list[Type]:
        paths = self._extending.get(short_name(parent.facts.name), ())
        return [heir for path in paths for heir in self._heirs_in(path).get(parent, ())]

    def _heirs_in(self, path: str) -> dict[Type, list[Type]]:
        """The file's classes, by each of their parents."""
        if path not in self._heirs:
            heirs = defaultdict(list)
            for heir in self.types_in(path).values():
                for parent in self.parents(heir) if heir.facts.parents else ():
                    heirs[parent].append(heir)
            self._heirs[path] = heirs
        return self._heirs[path]

    def _forget(self) -> None:
        """Any change to any file can change what a name means."""
        self._meanings: defaultdict[Type, dict[str, Type | None]] = defaultdict(dict)
        self._parents: dict[Type, list[Type]] = {}
        self._lineages: dict[Type, list[Type]] = {}
        self._heirs: dict[str, dict[Type, list[Type]]] = {}


def ancestry(heir: Type, parents: Callable[[Type], list[Type]]) -> list[Type]:
    """The class and all above it, nearest first. Cycles do no harm."""
    reached, generation = {heir: None}, [heir]
    for _ in range(_LONGEST_DESCENT):
        above = dict.fromkeys(p for one in generation for p in parents(one) if p not in reached)
        if not above:
            return list(reached)
        reached |= above
        generation = list(above)
    raise UnreadableError(f"uses inheritance more than {_LONGEST_DESCENT} deep")
