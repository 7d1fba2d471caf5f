"""Whether a line names a given file, and not just another file of the same name."""

import posixpath
import re
from collections.abc import Set

from jitguard.git.process import decode, encode
from jitguard.source.detection import language_of
from jitguard.source.languages.javascript import TYPESCRIPT
from jitguard.source.languages.python import PYTHON
from jitguard.source.languages.ruby import RUBY

_PACKAGE_FILES = ("__init__", "index", "mod")
_IMPORTED_BY_STEM = (PYTHON, TYPESCRIPT, RUBY)
_MODULE_ENDINGS = ("", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".d.ts", ".json", ".rb")
_PYTHON_ROOTS = ("", "src", "lib")
_PYTHON_IMPORT = r"\s*(?:from (\.*)([\w.]*) )?import \(?([\w., ]+)"


def stem_of(path: str) -> str:
    """The word by which other files import this one."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] or name
    return posixpath.basename(folder) if stem in _PACKAGE_FILES and folder else stem


class GoneFile:
    def __init__(self, path: str, files: Set[str], has_twin: bool) -> None:
        """`files` are all that will be left. A twin is one of them with the same name."""
        self.path, self._files, self._has_twin = path, files, has_twin
        self._language = language_of(path)
        self._name = posixpath.basename(path)
        is_module = self._language in _IMPORTED_BY_STEM
        self.word = encode(stem_of(path) if is_module else self._name)  # in each line that names it

    def is_named_by(self, line: bytes, place: str, is_test: bool) -> bool:
        """`place` is the line's own file. The paths in a test are mostly made up."""
        text, folder = decode(line), posixpath.dirname(place)
        if language_of(place) is self._language and re.search("import|require|from", text):
            if self._language is PYTHON and self._is_python_import(text, folder):
                return True
            if self._language in _IMPORTED_BY_STEM and self._is_relative_import(text, folder):
                return True
        if is_test or self._name not in text:
            return False
        # <name> is a header that the system may have too.
        words = re.findall(r"[\w.@+/\\<$-]+", re.sub(r"\w+://\S+", "", text))
        return any(self._is_path(word.rstrip("."), folder) for word in words if "<" not in word)

    def _is_path(self, word: str, folder: str) -> bool:
        """From the line's folder, from the root, or from a folder that some tool searches."""
        if posixpath.basename(word) != self._name or not re.search("[./]", word):
            return False
        beside = posixpath.normpath(posixpath.join(folder, word.lstrip("/")))
        word = word.lstrip("./") if word.startswith(("./", "../", "/")) else word
        if beside in self._files or word in self._files:
            return False
        if word.startswith("$"):  # a variable that holds a folder
            word = word.partition("/")[2]
        if self.path in (beside, word) and ("/" in self.path or not self._has_twin):
            return "/" in self.path or "." in self._name or beside == self.path
        is_telling = "." in self._name and not self._has_twin
        return is_telling and self.path.endswith(f"/{word}")

    def _is_relative_import(self, text: str, folder: str) -> bool:
        for name in re.findall(r"[\"']([^\"']+)[\"']", text):
            if name.startswith(".") or "require_relative" in text:
                module = posixpath.normpath(posixpath.join(folder, name)).removesuffix(".js")
                meant = {m + end for m in (module, f"{module}/index") for end in _MODULE_ENDINGS}
            elif self._language is RUBY:
                meant = {f"lib/{name}.rb"}
            else:
                continue
            if self.path in meant and self._files.isdisjoint(meant):
                return True
        return False

    def _is_python_import(self, text: str, folder: str) -> bool:
        found = re.match(_PYTHON_IMPORT, text)
        wanted = self.path.removesuffix(".py").removesuffix("/__init__")
        if not found or any(wanted + end in self._files for end in (".py", "/__init__.py", ".pyx")):
            return False
        dots, package = found[1] or "", found[2] or ""
        names = [name.split()[0] for name in found[3].split(",") if name.strip()]
        modules = [each.strip(".") for each in (package, *(f"{package}.{n}" for n in names))]
        roots = [posixpath.join(folder, *[".."] * (len(dots) - 1))] if dots else _PYTHON_ROOTS
        return any(
            posixpath.normpath(posixpath.join(root, module.replace(".", "/"))) == wanted
            for root in roots
            for module in modules
            if module
        )
