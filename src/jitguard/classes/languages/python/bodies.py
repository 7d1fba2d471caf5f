"""One pass over a piece of Python code: its statements, branches, types and chains of calls."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from jitguard.classes.facts import CALLED_EARLIER, ELEMENT, OF_TYPE, SUPER, THIS
from jitguard.classes.languages.parsing import parts, words

# As radon counts them. The `else` of a loop or a `try`, and each `case`, are added apart.
_BRANCHES = frozenset(
    """if_statement elif_clause conditional_expression for_statement while_statement except_clause
    boolean_operator for_in_clause if_clause assert_statement""".split()
)
_INERT = frozenset("comment integer float none true false string_start string_content".split())
_DOTTED = re.compile(r"[^\W\d][\w.]*")
_WRAPPERS = ("Optional", "None", "ClassVar", "Final", "Annotated", "Union", "type", "Type")
_LISTS = ("list", "List", "Sequence", "Iterable", "Iterator", "set", "Set", "deque")
_LONGEST_INFERENCE = 200  # letters in the chain that stands for a variable


def type_name(annotation: Node | None) -> str:
    """The first class that an annotation names: "Pool[]" for `list[Pool] | None`."""
    dimensions = ""
    for name in _DOTTED.findall(words(annotation)):
        short = name.rpartition(".")[2]
        if short in _LISTS:
            dimensions += "[]"
        elif short not in _WRAPPERS:
            return (THIS if short == "Self" else name) + dimensions
    return ""


def parameter(node: Node) -> tuple[str, str]:
    """Its name, which is empty for a bare `*` or `/`, and its type."""
    name = _DOTTED.match(words(node).lstrip("*"))
    return name[0] if name else "", type_name(node.child_by_field_name("type"))


def imported(node: Node) -> Iterator[tuple[str, str]]:
    """Each name that an import brings in, which may be "*", and what it stands for."""
    origin = "".join(words(node.child_by_field_name("module_name")).split())
    if parts(node)[-1].type == "wildcard_import":
        yield "*", origin
    prefix = origin if origin.endswith(".") or not origin else f"{origin}."
    for one in node.children_by_field_name("name"):
        if alias := one.child_by_field_name("alias"):
            yield words(alias), prefix + words(one.child_by_field_name("name"))
        else:
            name = words(one).partition(".")[0]
            yield name, prefix + name


class PythonCode:
    """A variable is known by its latest assignment, which spares tracking the flow."""

    def __init__(self, roots: list[Node], receiver: str = "") -> None:
        """`receiver` is the name of `self` or `cls`."""
        self.branches = 0
        self.gives_a_result = False
        self.single_tuples = 0  # their last comma is no layout
        self.imports: list[tuple[str, str]] = []
        self.mentions: set[str] = set()
        self.chains: list[str] = []
        self.attributes: dict[str, str] = {}  # those set on the receiver, with their types
        self._variables = {receiver: THIS}  # how a chain from each one starts
        self._receiver = receiver
        self._uncounted = 0  # the byte up to which nothing is a branch
        self._waiting = waiting = roots[::-1]  # no recursion: generated code nests very deeply
        while waiting:
            node = waiting.pop()
            kind = node.type
            if kind == "identifier":
                if (name := words(node)) not in self._variables:
                    self.mentions.add(name)
            elif kind not in _INERT:
                if kind in _BRANCHES and node.start_byte >= self._uncounted:
                    self.branches += 1
                if not (kind in _VISITS and _VISITS[kind](self, node)):
                    waiting += node.named_children[::-1]

    def declared(self) -> list[tuple[str, str]]:
        """The variables that the code sets, with their types."""
        return [(name, type_of(start)) for name, start in self._variables.items() if name]

    # Each visit returns true where it has dealt with the node's children too.

    def _assert(self, node: Node) -> None:
        self._uncounted = node.end_byte

    def _tuple(self, node: Node) -> None:
        self.single_tuples += len(parts(node)) == 1 and any(c.type == "," for c in node.children)

    def _import(self, node: Node) -> None:
        self.imports += imported(node)

    def _result(self, node: Node) -> None:
        self.gives_a_result |= node.type == "yield" or bool(parts(node))

    def _else(self, node: Node) -> None:
        self.branches += node.parent is not None and node.parent.type != "if_statement"

    def _case(self, node: Node) -> None:
        takes_all = words(parts(node)[0]).isidentifier() and words(parts(node)[0]) not in _CONSTANTS
        self.branches += (not takes_all) - (node.child_by_field_name("guard") is not None)

    def _annotation(self, node: Node) -> bool:
        self.mentions.update(_DOTTED.findall(words(node)))
        return True

    def _keyword(self, node: Node) -> bool:
        self._waiting += parts(node)[1:]
        return True

    def _parameters(self, node: Node) -> None:
        for name, declared in map(parameter, parts(node)):
            if name != self._receiver:
                self._variables[name] = OF_TYPE + declared

    def _assignment(self, node: Node) -> bool:
        target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        annotation = node.child_by_field_name("type")
        self._waiting += (part for part in (value, annotation) if part)
        start = OF_TYPE + type_name(annotation)
        if start == OF_TYPE and value:
            is_loop = node.type != "assignment"
            start = self._inferred(
                value, f"{ELEMENT} {CALLED_EARLIER}" if is_loop else CALLED_EARLIER
            )
        self._assign(target, start)
        return True

    def _loop(self, node: Node) -> bool:
        self._waiting += parts(node)[:1:-1]
        return self._assignment(node)

    def _bound_by_as(self, node: Node) -> bool:
        self._assign(node, OF_TYPE)
        return True

    def _assign(self, target: Node | None, start: str) -> None:
        waiting = [target] if target else []
        while waiting:
            node = waiting.pop()
            if node.type == "identifier":
                self._variables[words(node)] = start
            elif node.type in ("attribute", "subscript"):
                owner, _, name = words(node).partition(".")
                if owner == self._receiver and name.isidentifier():
                    self.attributes[name] = self.attributes.get(name) or type_of(start)
                self._waiting.append(node)
            else:
                if node.type == "tuple_pattern":
                    self._tuple(node)
                waiting += parts(node)
                start = OF_TYPE

    def _inferred(self, value: Node, ending: str) -> str:
        chain = self._unwind(value, [])
        if chain.startswith(OF_TYPE) and " " not in chain and ending == CALLED_EARLIER:
            return chain
        is_useful = chain.partition(" ")[0] != OF_TYPE and len(chain) < _LONGEST_INFERENCE
        return f"{chain} {ending}" if is_useful else OF_TYPE

    def _chain(self, node: Node) -> bool:
        chain = self._unwind(node, self._waiting)
        if chain.partition(" ")[0] != OF_TYPE:
            self.chains.append(chain)
        return True

    def _unwind(self, node: Node, rest: list[Node]) -> str:
        """The chain that ends in `node`. Its arguments and its start are left in `rest`."""
        steps, call = [], ""
        while node.type in _LINKS and (inside := parts(node)):
            if node.type == "call":
                rest += inside[1:]
                if call:  # what a call returned is called in its turn
                    steps.append(call)
                call = "/*"
            elif node.type == "attribute":
                steps.append(words(inside[-1]) + call)
                call = ""
            elif node.type == "subscript":
                rest += inside[1:]
                steps.append(ELEMENT)
                call = ""
            node = inside[0]
        if node.type != "identifier":
            rest.append(node)
            steps.append(OF_TYPE)
        elif (name := words(node)) == SUPER:
            steps.append(SUPER)
        else:
            steps.append(self._variables.get(name, name + call))
        return " ".join(reversed(steps))


def type_of(start: str) -> str:
    """The type of a value that is declared, or that a call such as `pools.Pool()` makes."""
    if start.startswith(OF_TYPE):
        return "" if " " in start else start[1:]
    name = start.removesuffix(f"/* {CALLED_EARLIER}").replace(" ", ".")
    return name if _DOTTED.fullmatch(name) else ""


_CONSTANTS = ("None", "True", "False")
_LINKS = ("call", "attribute", "subscript", "await", "parenthesized_expression")
_VISITS: dict[str, Callable[[PythonCode, Node], bool | None]] = {
    "assert_statement": PythonCode._assert,
    "tuple": PythonCode._tuple,
    "import_statement": PythonCode._import,
    "import_from_statement": PythonCode._import,
    "return_statement": PythonCode._result,
    "yield": PythonCode._result,
    "else_clause": PythonCode._else,
    "case_clause": PythonCode._case,
    "type": PythonCode._annotation,
    "keyword_argument": PythonCode._keyword,
    "parameters": PythonCode._parameters,
    "lambda_parameters": PythonCode._parameters,
    "assignment": PythonCode._assignment,
    "for_statement": PythonCode._loop,
    "for_in_clause": PythonCode._assignment,
    "as_pattern_target": PythonCode._bound_by_as,
    "call": PythonCode._chain,
    "attribute": PythonCode._chain,
}
