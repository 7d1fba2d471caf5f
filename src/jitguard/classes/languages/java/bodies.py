"""One pass over a piece of Java code: its size, branches, types and chains of calls."""

from collections.abc import Callable, Mapping
from zlib import crc32

from tree_sitter import Node

from jitguard.classes.facts import CALLED_EARLIER, ELEMENT, OF_TYPE, SUPER, THIS
from jitguard.classes.languages.parsing import Parsed, parts, words

Erasure = Mapping[str, str]  # each type variable in scope, and its bound or "Object"
# A chain in the two parts of `JavaCode._unwind`, after the variable that it declares, if any.
_Use = tuple[str | None, str, str]

# Lines as if every brace and statement had one of its own.
_LINES = dict.fromkeys(
    """expression_statement local_variable_declaration return_statement throw_statement
    break_statement continue_statement yield_statement assert_statement labeled_statement
    explicit_constructor_invocation switch_label catch_clause finally_clause field_declaration
    constant_declaration enum_constant annotation_type_element_declaration
    method_declaration""".split(),
    1,
) | dict.fromkeys(
    """if_statement for_statement enhanced_for_statement while_statement do_statement
    switch_expression try_statement try_with_resources_statement synchronized_statement
    constructor_declaration compact_constructor_declaration static_initializer class_declaration
    interface_declaration enum_declaration record_declaration
    annotation_type_declaration""".split(),
    2,
)
_BRANCHES = frozenset(
    """if_statement for_statement enhanced_for_statement while_statement do_statement
    catch_clause ternary_expression guard""".split()
)
_INERT = frozenset(
    """identifier decimal_integer_literal null_literal true false this integral_type
    void_type boolean_type line_comment block_comment marker_annotation""".split()
)
_DEEPEST_BLOCK = 20  # deeper ones are read as a part of their statement
_LONGEST_INFERENCE = 200  # letters in the chain that stands for a `var`


def type_name(node: Node | None, erasure: Erasure) -> str:
    """The type without its arguments and annotations."""
    names: list[str] = []
    dimensions = 0
    while node and node.named_child_count:
        inside = parts(node)
        if node.type == "array_type":
            dimensions += words(inside[-1]).count("[")
        elif node.type == "scoped_type_identifier":
            names.append(words(inside[-1]))
        node = inside[-1 if node.type == "annotated_type" else 0]
    name = ".".join([words(node), *reversed(names)])
    return erasure.get(name, name) + "[]" * dimensions


def declared_type(declaration: Node, declarator: Node, erasure: Erasure) -> str:
    """In `int a[]`, part of the type follows the name."""
    dimensions = words(declarator.child_by_field_name("dimensions")).count("[")
    return type_name(declaration.child_by_field_name("type"), erasure) + "[]" * dimensions


def parameter(node: Node, erasure: Erasure) -> tuple[str, str]:
    """Its name and its type."""
    if node.type == "spread_parameter":
        *_, element, declarator = (part for part in parts(node) if "annotation" not in part.type)
        return words(declarator.child_by_field_name("name")), type_name(element, erasure) + "[]"
    return words(node.child_by_field_name("name")), declared_type(node, node, erasure)


class JavaCode:
    """It does not depend on the code around it, so a statement is read once for all versions."""

    def __init__(self, root: Node, erasure: Erasure, file: Parsed, depth: int = 0) -> None:
        self.lines = self.branches = 0
        self.literals = bytearray()  # their hashes, in order
        self.mentions: set[str] = set()
        self._uses: list[_Use] = []
        self._erasure, self._file, self._depth = erasure, file, depth
        self._waiting = waiting = [root]  # no recursion: generated code nests very deeply
        while waiting:
            node = waiting.pop()
            kind = node.type
            if kind in _INERT:
                continue
            if kind in _LINES:
                self.lines += _LINES[kind]
            if kind in _BRANCHES:
                self.branches += 1
            if kind in _VISITS and _VISITS[kind](self, node):
                continue
            waiting += node.named_children[::-1]

    def chains(self) -> list[str]:
        """A variable is known by its latest declaration, which spares tracking blocks."""
        chains, variables = [], dict[str, str]()
        for declared, first, rest in self._uses:
            chain = variables.get(first, first) + rest if first else rest
            if declared is None:
                chains.append(chain)
            else:
                is_too_long = len(chain) >= _LONGEST_INFERENCE and chain.endswith(CALLED_EARLIER)
                variables[declared] = f"{OF_TYPE}var" if is_too_long else chain
        return chains

    # Each visit returns true where it has dealt with the node's children too.

    def _each_part(self, node: Node) -> bool:
        if self._depth == _DEEPEST_BLOCK:
            return False
        meaning, scope, read = self._file.meaning, f"code {self._erasure}", self._part
        for part in parts(node):
            lines, branches, literals, mentions, uses = meaning(part, scope, read)
            self.lines += lines
            self.branches += branches
            self.literals += literals
            self.mentions.update(mentions)
            self._uses += uses
        return True

    def _part(self, node: Node) -> tuple[int, int, bytes, tuple[str, ...], tuple[_Use, ...]]:
        code = JavaCode(node, self._erasure, self._file, self._depth + 1)
        literals, mentions = bytes(code.literals), tuple(code.mentions)
        return code.lines, code.branches, literals, mentions, tuple(code._uses)

    def _literal(self, node: Node) -> bool:
        """The indentation of a text block is layout."""
        lines = self._file.text[node.start_byte : node.end_byte].split(b"\n")
        self.literals += crc32(b"\n".join(map(bytes.strip, lines))).to_bytes(4)
        return True

    def _mention(self, node: Node) -> bool:
        name = type_name(node, {})
        if name not in self._erasure:
            self.mentions.add(name)
        return True

    def _operator(self, node: Node) -> None:
        operator = node.child_by_field_name("operator")
        self.branches += operator is not None and operator.type in ("&&", "||")

    def _case(self, node: Node) -> None:
        self.branches += node.children[0].type == "case"

    def _if(self, node: Node) -> None:
        self.lines += node.child_by_field_name("alternative") is not None

    def _for(self, node: Node) -> None:
        start = node.child_by_field_name("init")
        self.lines -= start is not None and start.type == "local_variable_declaration"

    def _closing_brace(self, node: Node) -> None:
        self.lines += node.child_by_field_name("body") is not None

    def _parameter(self, node: Node) -> None:
        name, declared = parameter(node, self._erasure)
        self._declare(name, declared, node.child_by_field_name("value"), node.type != "resource")

    def _variable(self, node: Node) -> None:
        for declarator in node.children_by_field_name("declarator"):
            name = words(declarator.child_by_field_name("name"))
            declared = declared_type(node, declarator, self._erasure)
            self._declare(name, declared, declarator.child_by_field_name("value"))

    def _pattern(self, node: Node) -> None:
        inside = parts(node)
        if len(inside) > 1 and inside[-1].type == "identifier":
            self._declare(words(inside[-1]), type_name(inside[-2], self._erasure))

    def _lambda(self, node: Node) -> None:
        names = parts(node)[0]
        for name in [names, *parts(names)]:
            if name.type == "identifier":
                self._declare(words(name), "")

    def _declare(
        self, name: str, declared: str, value: Node | None = None, is_element: bool = False
    ) -> None:
        if declared == "var" and value:
            first, rest = self._unwind(value, [])
            ending = f"{ELEMENT} {CALLED_EARLIER}" if is_element else CALLED_EARLIER
            self._uses.append((name, first, f"{rest} {ending}"))
        else:
            self._uses.append((name, "", OF_TYPE + declared))

    def _chain(self, node: Node) -> bool:
        self._uses.append((None, *self._unwind(node, self._waiting)))
        return True

    def _reference(self, node: Node) -> None:
        first, rest = self._unwind(parts(node)[0], [])
        self._uses.append((None, first, f"{rest} {CALLED_EARLIER}"))

    def _unwind(self, node: Node, unread: list[Node]) -> tuple[str, str]:
        """The chain that ends in `node`: its first name, if that may be a variable, and the rest.

        Its arguments and its start are left in `unread`.
        """
        steps = []
        while True:
            kind, inner = node.type, None
            if kind == "method_invocation":
                arguments = parts(node.child_by_field_name("arguments"))
                unread += arguments[::-1]
                steps.append(f"{words(node.child_by_field_name('name'))}/{len(arguments)}")
                if (inner := node.child_by_field_name("object")) is None:
                    break
            elif kind == "field_access":
                inner, *_, name = parts(node)
                steps.append(words(name))
            elif kind == "array_access":
                inner, index = parts(node)
                unread.append(index)
                steps.append(ELEMENT)
            elif kind == "parenthesized_expression":
                inner = parts(node)[0]
            elif kind == "identifier":
                return words(node), " ".join(["", *reversed(steps)])
            else:
                unread.append(node)
                steps.append(self._start(node))
                break
            node = inner
        return "", " ".join(reversed(steps))

    def _start(self, node: Node) -> str:
        if node.type in (THIS, SUPER):
            return node.type
        if node.type in ("cast_expression", "object_creation_expression"):
            return OF_TYPE + type_name(node.child_by_field_name("type"), self._erasure)
        return OF_TYPE


_VISITS: dict[str, Callable[[JavaCode, Node], bool | None]] = {
    "string_literal": JavaCode._literal,
    "character_literal": JavaCode._literal,
    "formal_parameters": JavaCode._each_part,
    "block": JavaCode._each_part,
    "constructor_body": JavaCode._each_part,
    "type_identifier": JavaCode._mention,
    "scoped_type_identifier": JavaCode._mention,
    "binary_expression": JavaCode._operator,
    "switch_label": JavaCode._case,
    "if_statement": JavaCode._if,
    "for_statement": JavaCode._for,
    "method_declaration": JavaCode._closing_brace,
    "enum_constant": JavaCode._closing_brace,
    "formal_parameter": JavaCode._parameter,
    "spread_parameter": JavaCode._parameter,
    "enhanced_for_statement": JavaCode._parameter,
    "resource": JavaCode._parameter,
    "local_variable_declaration": JavaCode._variable,
    "field_declaration": JavaCode._variable,
    "instanceof_expression": JavaCode._pattern,
    "type_pattern": JavaCode._pattern,
    "record_pattern_component": JavaCode._pattern,
    "catch_formal_parameter": JavaCode._pattern,
    "lambda_expression": JavaCode._lambda,
    "method_invocation": JavaCode._chain,
    "field_access": JavaCode._chain,
    "method_reference": JavaCode._reference,
}
