"""What a name means in Java: scopes, inherited members, imports and packages."""

import re
from collections.abc import Callable, Iterable, Iterator

from jitguard.classes.codebase import Codebase, Start, Type, ancestry
from jitguard.classes.facts import Outline, Source, short_name
from jitguard.source.modules import nearest

_GAP = rb"(?:\s++|//[^\n]*+|/\*[^\n]{0,200}?\*/)++"
# A pattern for each keyword, as one that starts with plain letters is sought many times faster.
_DECLARED = [
    re.compile(keyword + _GAP + rb"([\w$\x80-\xff]+)")
    for keyword in (b"class", b"interface", b"enum", b"record")
]
_PARENTS = [re.compile(keyword + rb"\b([^{]{0,2000})") for keyword in (b"extends", b"implements")]
_WORD = re.compile(r"[\w$]+")

_Lineage = Callable[[Type], list[Type]]


def outline(path: str, content: bytes) -> Outline:
    declared = b" ".join([name for pattern in _DECLARED for name in pattern.findall(content)])
    parents = b" ".join([clause for pattern in _PARENTS for clause in pattern.findall(content)])
    return _names_in(declared), _names_in(parents)


def _names_in(text: bytes) -> list[str]:
    return sorted(set(_WORD.findall(text.decode(errors="replace"))))


class JavaCodebase(Codebase):
    def look_up(self, name: str, within: Type) -> Type | None:
        return self._look_up(name, within, within.enclosing, self.lineage)

    def look_up_parents(self, heir: Type) -> Iterable[Type | None]:
        return self._parents_by(heir, self._plain_lineage)

    def start(self, steps: list[str], caller: Type) -> Start | None:
        first = steps[0]
        for scopes in (caller.enclosing, self._imported(first, caller)):
            for scope in scopes:
                if self.member(first, scope):
                    return Start(scope, steps, False)
        if "/" in first:
            return None
        if named := self.find(first, caller):
            return Start(named, steps[1:])
        for count in range(2, len(steps) + 1):  # a class's full name
            if self.files_declaring(steps[count - 1]) and (
                named := self._named(".".join(steps[:count]), caller)
            ):
                return Start(named, steps[count:])
        return None

    def _imported(self, step: str, caller: Type) -> Iterator[Type]:
        """The classes whose static members the file's imports bring in under this name."""
        single = caller.source.imports.get(step.partition("/")[0])
        for name in [single.rpartition(".")[0]] if single else caller.source.wildcards:
            if owner := self._named(name, caller):
                yield owner

    def _named(self, name: str, near: Type) -> Type | None:
        """The class of this full name. Among namesakes, the one in the nearest folder."""
        paths = [p for p in self.files_declaring(short_name(name)) if name in self.types_in(p)]
        return self.types_in(nearest(sorted(paths), near.path)[0])[name] if paths else None

    def _plain_lineage(self, heir: Type) -> list[Type]:
        """Blind to inherited member classes, so that finding a parent never needs itself."""
        if not heir.facts.parents:
            return [heir]
        return ancestry(
            heir, lambda one: [p for p in self._parents_by(one, lambda owner: [owner]) if p]
        )

    def _parents_by(self, heir: Type, lineage: _Lineage) -> list[Type | None]:
        outers = heir.enclosing[1:]
        return [self._look_up(name, heir, outers, lineage) for name in heir.facts.parents]

    def _look_up(
        self, name: str, within: Type, scopes: list[Type], lineage: _Lineage
    ) -> Type | None:
        if not self.files_declaring(short_name(name)):
            return None
        first, *rest = name.split(".")
        found = _inner(first, scopes, lineage)
        for candidate in () if found else _full_names(first, within.source):
            if found := self._named(candidate, within):
                break
        if found is None:
            return self._named(name, within) if rest else None
        for part in rest:
            found = found and _inner(part, [found], lineage)
        return found


def _inner(name: str, scopes: list[Type], lineage: _Lineage) -> Type | None:
    for scope in scopes:
        for owner in lineage(scope):
            if name in owner.inner:
                return owner.inner[name]
    return None


def _full_names(name: str, source: Source) -> list[str]:
    if name in source.imports:
        return [source.imports[name]]
    return [source.package + name, *(f"{wildcard}.{name}" for wildcard in source.wildcards)]
