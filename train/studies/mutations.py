"""Small edits that look like layout, and real parsers to say whether they are."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import groupby
from random import Random
from typing import TypeVar

from tree_sitter import Node

from .grammars import parse

T = TypeVar("T")

_REPLACEMENTS = {
    "drop a space": (rb"(?<=\S) ", b""),
    "add a space": (rb"(?<=\S)(?=\S)", b" "),
    "space in a string": (rb"(?<=[\"'`])(?=\w)", b" "),
    "drop a comma": (rb",", b""),
    "add a comma": (rb"(?=[)\]])", b","),
    "comma to semicolon": (rb",", b";"),
    "drop a semicolon": (rb";", b""),
    "add a semicolon": (rb"(?<=\))(?=\s)", b";"),
    "join lines": (rb"\n\s*", b" "),
    "break a line": (rb"(?<=\S) ", b"\n"),
    "add a blank line": (rb"\n", b"\n\n"),
    "indent": (rb"\n(?=[ \t]*\w)", b"\n    "),
    "dedent": (rb"\n(?:    |\t)", b"\n"),
    "drop parentheses": (rb"\(([^()]*)\)", rb" \1 "),
    "add parentheses": (rb"([\w.]+ (?:[-+*/%&|<>=!]+|and|or|in|if) [\w.]+)", rb"(\1)"),
    "drop braces": (rb"\{([^{}]*)\}", rb"\1"),
    "swap lines": (rb"(?<=\n)(.+\n)(.+\n)", rb"\2\1"),
    "swap arguments": (rb"(\w+), (\w+)", rb"\2, \1"),
    "swap quotes": (rb'"([^"\n]*)"', rb"'\1'"),
    "change case": (rb"f", b"F"),
    "drop a prefix": (rb"\b[fbr](?=[\"'])", b""),
    "drop a zero or a point": (rb"(?<=\d)[0.]", b""),
    "drop a backslash": (rb"\\", b""),
    "add a line like a comment": (rb"\n", b"\n// # note\n"),
    "comment out": (rb"(?<=\n)((?:.+\n){2})", rb"/*\n\1*/\n"),
    "repeat a line": (rb"(?<=\n)(.+\n)", rb"\1\1"),
}
_WRAPPERS = (
    "parenthesized_expression",
    "parenthesized_type",
    "formal_parameters",
    "required_parameter",
)
_BRACES_OPTIONAL = ("closure_expression", "match_arm")
_JUMPS = ("(return_expression", "(break_expression", "(continue_expression")
_IMPORT = re.compile(r"\((?:import_s|preproc_include|use_declaration|extern_crate|mod_item[^{]*$)")
_UNSPOKEN = (",", ";", "(", ")", "\n", '"', "'")


def mutants(text: bytes, count: int, chance: Random) -> Iterator[bytes]:
    for kind in chance.choices(list(_REPLACEMENTS), k=count):
        pattern, replacement = _REPLACEMENTS[kind]
        if found := re.compile(pattern).search(text, chance.randrange(len(text))):
            yield text[: found.start()] + found.expand(replacement) + text[found.end() :]


def parse_tree(suffix: str, text: bytes) -> str | None:
    """Without comments, docstrings and the order of imports. None if it does not parse."""
    if suffix == ".py":
        return _python_tree(text)
    root = parse(suffix, text)
    return None if root is None else _spelled(root)


def _python_tree(text: bytes) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError:
        return None
    for node in reversed(list(ast.walk(tree))):
        if isinstance(node, ast.Constant):
            node.kind = None
        elif isinstance(node, ast.ImportFrom | ast.Import):
            node.names.sort(key=lambda alias: alias.name)
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [each for each in body if not _is_docstring(each)]
            _sort_runs(body, lambda each: isinstance(each, ast.ImportFrom | ast.Import), ast.dump)
    return ast.dump(tree)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _spelled(node: Node) -> str:
    if not node.children:
        text = (node.text or b"").decode(errors="replace")
        if node.type == "preproc_arg":  # the parser leaves a macro's body as text
            return " ".join(
                re.findall(r'"[^"]*"|\w+|[^\s\\]', re.sub(r"(?s)/\*.*?\*/|//.*", "", text))
            )
        return "".join(text.split()) if node.type.startswith("#") else text
    children = [each for each in node.children if "comment" not in each.type]
    if node.type in ("statement_block", "program"):
        children = [each for each in children if each.type != "empty_statement"]
    parts = [_spelled(each) for each in children if each.is_named or each.type not in _UNSPOKEN]
    if node.type in _WRAPPERS and len(parts) == 1:
        return parts[0]
    if node.type == "block" and node.parent and node.parent.type in _BRACES_OPTIONAL:
        return parts[1] if len(parts) == 3 else " ".join(parts)
    if node.type == "expression_statement" and parts and parts[0].startswith(_JUMPS):
        return parts[0]
    if node.type == "new_expression":
        parts = [part for part in parts if part != "(arguments )"]
    if node.type in ("use_list", "named_imports"):
        parts.sort()
    _sort_runs(parts, _IMPORT.match, str)
    return f"({node.type} {' '.join(parts)})"


def _sort_runs(items: list[T], is_import: Callable[[T], object], key: Callable[[T], str]) -> None:
    runs = [(flag, list(run)) for flag, run in groupby(items, lambda item: bool(is_import(item)))]
    items[:] = [item for flag, run in runs for item in (sorted(run, key=key) if flag else run)]
