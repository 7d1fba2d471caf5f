"""What a name means in Python: a module's own definitions, and then its imports."""

import posixpath
import re
from collections.abc import Iterable
from itertools import takewhile

from jitguard.classes.codebase import Codebase, Start, Type
from jitguard.classes.facts import MODULE, Outline
from jitguard.source.modules import nearest

_BASES = re.compile(r"class\s++\w++\s*+(?:\[[^(:]{0,200})?\(([^:]{0,1000})")
_ALIAS = re.compile(r" as (\w++)")
_WORD = re.compile(r"\w+")
_MOST_HOPS = 50  # imports that are followed for one name


def module_name(path: str) -> str:
    """As it is most likely imported."""
    inside = f"/{path}".rpartition("/src/")[2].lstrip("/")
    return inside.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def outline(path: str, content: bytes) -> Outline:
    """A file is found by its module's name. A parent may be imported under another name."""
    text = content.decode(errors="replace")
    bases = set(_WORD.findall(" ".join(_BASES.findall(text))))
    aliases = (found.start() for found in _ALIAS.finditer(text) if found[1] in bases)
    originals = [
        name for end in aliases for name in _WORD.findall(text, max(0, end - 100), end)[-1:]
    ]
    return [posixpath.basename(_stem(path))], sorted(bases.union(originals))


def _stem(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__")


class PythonCodebase(Codebase):
    def look_up(self, name: str, within: Type) -> Type | None:
        start = self.start(name.split("."), within)
        found = start.type if start and start.type.facts.kind != "module" else None
        for step in start.steps if start else ():
            found = found and found.inner.get(step)
        return found

    def look_up_parents(self, heir: Type) -> Iterable[Type | None]:
        for name in heir.facts.parents:
            sibling = heir.enclosing[1].inner.get(name) if heir.facts.outer else None
            found = sibling if sibling and sibling is not heir else self.look_up(name, heir)
            if found is heir:  # `class Pool(Pool)` extends the one that was imported
                start = self._imported(heir.path, name.split("."), [])
                found = start.type if start and not start.steps else None
            yield found

    def start(self, steps: list[str], caller: Type) -> Start | None:
        return self._in_module(caller.path, steps, [])

    def _in_module(self, path: str, steps: list[str], visited: list[str]) -> Start | None:
        """The class that the first step names there, or the module that has it as a member."""
        types, package = self.types_in(path), self.source(path).package
        name = steps[0].partition("/")[0]
        if named := types.get(package + name):
            return Start(named, steps[1:])
        module = types.get(package + MODULE)
        if module and f"{name}/*" in module.members:
            return Start(module, [f"{name}/*", *steps[1:]] if "/" in steps[0] else [])
        if imported := self._imported(path, steps, visited):
            return imported
        return Start(module, steps) if module and name in module.members else None

    def _imported(self, path: str, steps: list[str], visited: list[str]) -> Start | None:
        source = self.source(path)
        name, slash, call = steps[0].partition("/")
        if name in source.imports:
            targets = [source.imports[name] + slash + call]
        else:
            targets = [f"{one.removesuffix('.')}.{steps[0]}" for one in source.wildcards]
        for target in targets:
            if len(visited) > _MOST_HOPS:
                break
            visited.append(path)
            dotted = target.lstrip(".")
            found, rest = self._module(
                len(target) - len(dotted), dotted.split(".") + steps[1:], path
            )
            if found and rest and (start := self._in_module(found, rest, visited)):
                return start
        return None

    def _module(self, level: int, steps: list[str], importer: str) -> tuple[str | None, list[str]]:
        """The file of the longest module that the steps start with, and the steps after it."""
        names = list(takewhile(str.isidentifier, steps))
        for count in range(len(names), -1, -1):
            stem = "/".join(names[:count])
            found = (
                self._relative(level, stem, importer) if level else self._absolute(stem, importer)
            )
            if found:
                return found, steps[count:]
        return None, []

    def _relative(self, level: int, stem: str, importer: str) -> str | None:
        stem = posixpath.normpath(posixpath.join(importer, *[".."] * level, stem))
        paths = (f"{stem}/__init__.py".removeprefix("./"), f"{stem}.py")
        return next((path for path in paths if path in self.blobs), None)

    def _absolute(self, stem: str, importer: str) -> str | None:
        """It starts in a folder that is no package: `import json` never means `app/json.py`."""
        paths = [
            path
            for path in self.files_declaring(posixpath.basename(stem))
            if f"/{_stem(path)}".endswith(f"/{stem}")
            and f"{_stem(path).removesuffix(stem)}__init__.py" not in self.blobs
        ]
        return nearest(sorted(paths), importer)[0] if paths else None
