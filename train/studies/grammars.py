"""Tree-sitter's parsers, which the studies of the reader take for the truth."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

_LOADERS = {  # by a file's ending: the module after "tree_sitter_", and its function
    ".c": "c.language",
    ".cc": "cpp.language",
    ".cpp": "cpp.language",
    ".cs": "c_sharp.language",
    ".go": "go.language",
    ".java": "java.language",
    ".js": "javascript.language",
    ".kt": "kotlin.language",
    ".php": "php.language_php",
    ".py": "python.language",
    ".rb": "ruby.language",
    ".rs": "rust.language",
    ".scala": "scala.language",
    ".sh": "bash.language",
    ".ts": "typescript.language_typescript",
}


def parse(suffix: str, content: bytes) -> Node | None:
    """The tree's root. None if it has an error, as it does in much C that uses macros."""
    root = _parser(suffix).parse(content).root_node
    return None if root.has_error else root


@cache
def _parser(suffix: str) -> Parser:
    module, function = _LOADERS[suffix].split(".")
    return Parser(Language(getattr(import_module(f"tree_sitter_{module}"), function)()))
