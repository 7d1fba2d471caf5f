"""A file's functions, types and tests as tree-sitter parses them, to check the outline against."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from jitguard.source.file_version import version_of
from jitguard.source.heads import SymbolKind
from jitguard.source.outline import Mark

from .grammars import parse


class Entry(NamedTuple):
    """One symbol, in the terms that both readers share."""

    name: str
    line: int
    end: int
    inside: int  # the line of the symbol around it, or 0
    decorators: tuple[str, ...]  # without white space and commas
    is_test: bool


class TreeGrammar(NamedTuple):
    functions: str  # kinds of nodes
    types: str
    decorators: str = ""
    test: str = "(?!)"  # matches a function's name, or one of its decorators
    group_call: str = "(?!)"  # matches what is called
    test_call: str = "(?!)"


_SCRIPT = TreeGrammar(
    "function_declaration generator_function_declaration method_definition function_expression "
    "generator_function arrow_function",
    "class class_declaration abstract_class_declaration interface_declaration enum_declaration "
    "type_alias_declaration",
    "decorator",
    group_call=r"(test\.)?[xf]?describe\b|context$|suite$",
    test_call=r"[xf]?(it|test)(\.(only|skip|todo|each|concurrent|skipIf|runIf|fails))*$",
)
_C = TreeGrammar(
    "function_definition",
    "struct_specifier union_specifier enum_specifier class_specifier",
    test=r"TEST(_F|_P)?$",
    test_call=r"TEST(_F|_P)?$",
)
_JUNIT = r"@(Parameterized|Repeated)?Test\b|test(?![a-z])"
GRAMMARS = {
    ".py": TreeGrammar("function_definition", "class_definition", "decorator", "test"),
    ".java": TreeGrammar(
        "method_declaration constructor_declaration",
        "class_declaration interface_declaration enum_declaration "
        "record_declaration annotation_type_declaration",
        "annotation marker_annotation",
        _JUNIT,
    ),
    ".go": TreeGrammar(
        "function_declaration method_declaration",
        "type_spec type_alias",
        test=r"(Test|Fuzz)(?!Main$|[a-z])",
        test_call=r"t\.Run$",
    ),
    ".js": _SCRIPT,
    ".ts": _SCRIPT,
    ".rs": TreeGrammar(
        "function_item",
        "struct_item enum_item union_item trait_item type_item impl_item mod_item",
        "attribute_item",
        r"#\[(\w+::)*test\b",
    ),
    ".rb": TreeGrammar(
        "method singleton_method",
        "class module",
        test="test_",
        group_call=r"(RSpec\.)?(describe|context|shared_examples(_for)?)$",
        test_call=r"x?(it|specify|test)$",
    ),
    ".c": _C,
    ".cc": _C,
    ".cs": TreeGrammar(
        "method_declaration constructor_declaration destructor_declaration "
        "local_function_statement",
        "class_declaration interface_declaration enum_declaration "
        "struct_declaration record_declaration",
        "attribute_list",
        r"\[(Fact|Theory|Test|TestCase)\b",
    ),
    ".kt": TreeGrammar(
        "function_declaration",
        "class_declaration object_declaration",
        "annotation",
        _JUNIT,
    ),
    ".scala": TreeGrammar(
        "function_definition",
        "class_definition object_definition trait_definition",
        "annotation",
        _JUNIT,
        test_call="(test|it)$",
    ),
    ".php": TreeGrammar(
        "function_definition method_declaration",
        "class_declaration interface_declaration trait_declaration enum_declaration",
        "attribute_group",
        r"test\w|#\[Test\b",
    ),
    ".sh": TreeGrammar("function_definition", "", test="test_"),
}
_HOLDERS = (
    "variable_declarator",
    "pair",
    "assignment_expression",
    "public_field_definition",
    "field_definition",
)
_HOLDS_DECORATORS = ("modifiers", "attribute_list")
_NAME_FIELDS = ("name", "declarator", "key", "left", "property", "type")


def outlined(suffix: str, content: bytes) -> list[Entry]:
    """By jitguard's patterns."""
    symbols = version_of(f"file{suffix}", content).outline.symbols
    return [
        Entry(
            "" if _is_call(suffix, symbol.marks[-2:]) else symbol.name,
            symbol.start,
            symbol.end,
            next(
                (
                    each.start
                    for each in symbol.nesting[-2::-1]
                    if each.kind is not SymbolKind.VARIABLE
                ),
                0,
            ),
            tuple(_squeezed(mark.text) for mark in symbol.marks if mark.text[0] in "@#["),
            symbol.kind is SymbolKind.TEST,
        )
        for symbol in symbols
        if symbol.kind is not SymbolKind.VARIABLE
    ]


def parsed(suffix: str, content: bytes) -> list[Entry] | None:
    """By tree-sitter. None if it finds an error."""
    grammar, root = GRAMMARS[suffix], parse(suffix, content)
    if root is None:
        return None
    entries = []
    waiting = [(root, 0, False)]
    while waiting:
        node, inside, is_local = waiting.pop()
        if entry := _definition(node, grammar, is_local) or _test_call(node, grammar):
            entries.append(entry._replace(inside=inside))
            inside, is_local = entry.line, is_local or node.type in grammar.functions.split()
        waiting += [(child, inside, is_local) for child in node.named_children]
    return entries


def _definition(node: Node, grammar: TreeGrammar, is_local: bool) -> Entry | None:
    is_function = node.type in grammar.functions.split()
    if not (is_function or node.type in grammar.types.split()):
        return None
    needs_body = is_function or node.type.endswith(("_specifier", "mod_item"))
    if (needs_body and not _has_body(node)) or not (name := _name_of(node)):
        return None
    text, decorators = _text(name).strip("`"), tuple(_decorators(node, grammar))
    is_test = is_function and any(re.match(grammar.test, each) for each in (text, *decorators))
    text = "" if is_test and re.match(grammar.test_call, text) else text
    return Entry(
        text, name.start_point.row + 1, _end(node), 0, decorators, is_test and not is_local
    )


def _has_body(node: Node) -> bool:
    """A Ruby method may be empty."""
    is_ruby = node.type in ("method", "singleton_method")
    has_field = node.child_by_field_name("body") is not None
    return is_ruby or has_field or any(child.type == "function_body" for child in node.children)


def _name_of(node: Node) -> Node | None:
    """A function without a name takes that of what holds it."""
    if node.child_by_field_name("name") is None and node.parent and node.parent.type in _HOLDERS:
        node = node.parent
    name = node
    while inner := next(filter(None, map(name.child_by_field_name, _NAME_FIELDS)), None):
        name = inner
        if name.type == "setter":
            break
        if name.type == "reference_declarator":
            name = name.named_children[0]
    return None if name == node else name


def _decorators(node: Node, grammar: TreeGrammar) -> Iterator[str]:
    kinds = grammar.decorators.split()
    above: list[Node] = []
    sibling = node.prev_named_sibling
    while sibling and (sibling.type in kinds or "comment" in sibling.type):
        above.insert(0, sibling)
        sibling = sibling.prev_named_sibling
    own = [
        each
        for child in node.children
        for each in (
            child.children
            if child.type in _HOLDS_DECORATORS and child.type not in kinds
            else [child]
        )
    ]
    return (_squeezed(_code(each)) for each in [*above, *own] if each.type in kinds)


def _test_call(node: Node, grammar: TreeGrammar) -> Entry | None:
    if node.type not in ("call", "call_expression"):
        return None
    arguments = node.child_by_field_name("arguments") or node.child_by_field_name("block")
    callee = _text(node)[: arguments.start_byte - node.start_byte].strip() if arguments else ""
    is_group = re.match(grammar.group_call, callee)
    if arguments and not re.search(r"\b(?:func|function|do)\b|=>|\{", _text(node)):
        return None  # it has no body, as a method of a variable named `test`
    is_called_on = node.parent is not None and node.parent.child_by_field_name("function") == node
    if is_called_on or not (is_group or re.match(grammar.test_call, callee.partition("(")[0])):
        return None
    return Entry("", node.start_point.row + 1, _end(node), 0, (), not is_group)


def _is_call(suffix: str, marks: tuple[Mark, ...]) -> bool:
    """Such a test is compared by its lines, as the trees spell its name in many ways."""
    grammar = GRAMMARS[suffix]
    return any(re.match(f"{grammar.group_call}|{grammar.test_call}", mark.name) for mark in marks)


def _end(node: Node) -> int:
    """Without the comments and docstrings that a grammar counts into a block."""
    while "string" not in node.type and (code := [*filter(_is_code, node.children)]):
        node = code[-1]
    return node.end_point.row + 1


def _is_code(node: Node) -> bool:
    is_docstring = node.type == "expression_statement" and _text(node).startswith(('"""', 'r"""'))
    if node.type == "block":
        return any(map(_is_code, node.children))
    return "comment" not in node.type and not is_docstring and bool(_text(node).strip())


def _code(node: Node) -> str:
    if "comment" in node.type:
        return ""
    return (
        _text(node)
        if "string" in node.type or not node.children
        else "".join(map(_code, node.children))
    )


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _squeezed(text: str) -> str:
    return re.sub(r"[\s,]", "", text)
