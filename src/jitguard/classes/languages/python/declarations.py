"""Reads the classes of a Python file, and its top-level functions as one more unit."""

import re
from collections.abc import Iterator
from functools import partial
from zlib import crc32

from tree_sitter import Node

from jitguard.classes import facts
from jitguard.classes.facts import (
    MODULE,
    Class,
    Field,
    Member,
    Members,
    Method,
    Source,
    UnreadableError,
)
from jitguard.classes.languages.members import DEEPEST, TOO_NESTED, assemble
from jitguard.classes.languages.parsing import Parsed, parts, words
from jitguard.classes.languages.python.bodies import PythonCode, imported, parameter, type_name
from jitguard.classes.languages.python.grammar import GRAMMAR
from jitguard.classes.languages.python.names import module_name
from jitguard.classes.languages.python.statements import fingerprint, is_docstring, statements

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
# These may hold a scope's definitions, as under `if TYPE_CHECKING:`.
_CONDITIONAL = frozenset(
    """if_statement try_statement with_statement elif_clause else_clause except_clause
    finally_clause match_statement case_clause""".split()
)
_DOTTED = re.compile(r"[\w.]+")


def read(path: str, content: bytes, known: Members) -> Source:
    file = GRAMMAR.parse(path, content, known)
    reader, classes = _Reader(file, f"{module_name(path)}."), dict[str, Class]()
    for one in reader.module(file.root):
        classes[one.name] = _merged(classes[one.name], one) if one.name in classes else one
    # An import inside a function counts for the whole file, unless the module has that name too.
    pairs = [*reversed(reader.inner_imports), *reader.imports]
    imports = {short: full for short, full in pairs if short != "*"}
    wildcards = [full for short, full in reader.imports if short == "*"]
    return Source(reader.package, imports, wildcards, list(classes.values()), file.members)


def _merged(first: Class, second: Class) -> Class:
    """Two classes of one name, as under `if` and `else`, count as one."""
    return first._replace(
        last_line=second.last_line,
        lines=first.lines + second.lines,
        logical_lines=first.logical_lines + second.logical_lines,
        parents=list(dict.fromkeys([*first.parents, *second.parents])),
        mentions=first.mentions | second.mentions,
        chains=first.chains | second.chains,
        statements=first.statements + second.statements,
        fingerprint=crc32(facts.packed([first.fingerprint, second.fingerprint])),
        fields=list({one.name: one for one in [*first.fields, *second.fields]}.values()),
        methods=[*first.methods, *second.methods],
    )


class _Reader:
    def __init__(self, file: Parsed, package: str) -> None:
        self._file, self.package = file, package
        self.imports: list[tuple[str, str]] = []
        self.inner_imports: list[tuple[str, str]] = []

    def module(self, root: Node) -> list[Class]:
        """The unit of its functions, which may have none, and then its classes."""
        members, classes, own = self._scope(root, [])
        module = assemble(self.package, [MODULE], "module", root, [], members)
        rows = {row for node in own for row in range(node.start_point[0], node.end_point[0] + 1)}
        first, last = min(rows, default=0) + 1, max(rows, default=0) + 1
        return [module._replace(first_line=first, last_line=last, lines=len(rows)), *classes]

    def _class(self, node: Node, outers: list[str]) -> list[Class]:
        """The class, then those inside it."""
        if len(outers) > DEEPEST:
            raise UnreadableError(TOO_NESTED)
        definition = _undecorated(node)
        names = [*outers, words(definition.child_by_field_name("name"))]
        body = parts(definition)[-1]
        bases = parts(definition.child_by_field_name("superclasses"))
        named = (_DOTTED.match(words(base)) for base in bases if base.type != "keyword_argument")
        parents = [name[0] for name in named if name]
        heading = self._heading([*_decorators(node), *bases], node.start_byte, body.start_byte)
        members, inner, _ = self._scope(body, names)
        name = self.package + ".".join(names)
        members += [Member(one.logical_lines) for one in inner if one.outer == name]
        kind = "interface" if any(one.endswith("Protocol") for one in parents) else "class"
        own = assemble(self.package, names, kind, node, parents, [heading, *members])
        return [own, *inner]

    def _scope(self, block: Node, names: list[str]) -> tuple[list[Member], list[Class], list[Node]]:
        """The members of a class or a module, the classes in it, and the nodes of the members."""
        members, classes, own = [], [], []
        scope, read_member = "class" if names else "module", partial(self._member, bool(names))
        for node in _flattened(block):
            kind = _undecorated(node).type
            if kind in _IMPORTS:
                self.imports += self._file.meaning(node, "import", lambda it: [*imported(it)])
            elif kind == "class_definition":
                classes += self._class(node, names)
            elif kind in _CONDITIONAL:
                *heading, body = _up_to_block(node)
                member = self._heading(heading, node.start_byte, body.start_byte)
                # So that a statement which moves into or out of the block is a change.
                extent = facts.packed([sum(map(_is_own_code, parts(body)))])
                members.append(member._replace(fingerprint=member.fingerprint + extent))
            elif not is_docstring(node):
                members.append(self._file.member(node, scope, read_member))
                self.inner_imports += members[-1].imports
                own.append(node)
        return _with_distinct_fields(members), classes, own

    def _heading(self, nodes: list[Node], start: int, end: int) -> Member:
        code, hashes = PythonCode(nodes), facts.packed([fingerprint(self._file.text[start:end])])
        return Member(1, code.mentions, code.chains, hashes, hashes)

    def _member(self, in_class: bool, node: Node) -> Member:
        definition = _undecorated(node)
        if definition.type != "function_definition":
            code = PythonCode([node])
            fields = [Field(name, declared, _access(name)) for name, declared in code.declared()]
            if not in_class or not _is_of_instances(node):
                fields = [one._replace(modifiers=one.modifiers | facts.STATIC) for one in fields]
            return self._of_code(node, code)._replace(fields=fields)
        name = words(definition.child_by_field_name("name"))
        decorators = {words(one).rpartition(".")[2].lstrip("@") for one in _decorators(node)}
        listed = map(parameter, parts(definition.child_by_field_name("parameters")))
        names = [name for name, _ in listed if name]
        receiver = names.pop(0) if in_class and names and "staticmethod" not in decorators else ""
        code = PythonCode([*_decorators(node), *parts(definition)[1:]], receiver)
        member = self._of_code(node, code)
        returns = type_name(definition.child_by_field_name("return_type"))
        method = Method(
            callee=f"{name}/*",
            parameters=[],
            returns=returns,
            values=len(names) + code.gives_a_result,
            modifiers=_access(name) | _manner(decorators, in_class),
            complexity=1 + code.branches,
            chains="\n".join(code.chains),
            fingerprint=crc32(member.fingerprint),
        )
        fields = [Field(name, kind, _access(name)) for name, kind in code.attributes.items()]
        return member._replace(chains=(), fields=fields, methods=[method])

    def _of_code(self, node: Node, code: PythonCode) -> Member:
        hashes, depths = zip(*statements(self._file.text, node), strict=True)
        exact = facts.packed([crc32(facts.packed([*hashes, *depths, code.single_tuples]))])
        return Member(
            len(hashes),
            code.mentions,
            code.chains,
            facts.packed(hashes),
            exact,
            imports=code.imports,
        )


def _undecorated(statement: Node) -> Node:
    return statement.child_by_field_name("definition") or statement


def _is_own_code(statement: Node) -> bool:
    """Imports, docstrings and the classes in a scope are no part of its unit."""
    kind = _undecorated(statement).type
    return kind not in (*_IMPORTS, "class_definition") and not is_docstring(statement)


def _flattened(block: Node) -> Iterator[Node]:
    """Its statements. An `if`, `try` or `with` stands for its heading, and its own follow."""
    waiting = parts(block)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type == "block":
            waiting += parts(node)[::-1]
            continue
        yield node
        if node.type in _CONDITIONAL:
            waiting += parts(node)[len(_up_to_block(node)) - 1 :][::-1]


def _up_to_block(node: Node) -> list[Node]:
    inside = parts(node)
    return inside[: 1 + [one.type for one in inside].index("block")]


def _decorators(node: Node) -> list[Node]:
    return parts(node)[:-1] if node.type == "decorated_definition" else []


def _access(name: str) -> int:
    if not name.startswith("_") or name.endswith("__"):
        return facts.PUBLIC
    return facts.PRIVATE if name.startswith("__") else facts.PROTECTED


def _manner(decorators: set[str], in_class: bool) -> int:
    is_static = not in_class or not decorators.isdisjoint(("staticmethod", "classmethod"))
    is_abstract = not decorators.isdisjoint(("abstractmethod", "overload"))
    return (facts.STATIC if is_static else 0) | (facts.ABSTRACT if is_abstract else 0)


def _is_of_instances(statement: Node) -> bool:
    """In a class's body, an annotation without `ClassVar` declares its instances' field."""
    first = statement.child(0)
    annotation = first.child_by_field_name("type") if first else None
    return annotation is not None and "ClassVar" not in words(annotation)


def _with_distinct_fields(members: list[Member]) -> list[Member]:
    """Many methods may set one field. The first that tells its type declares it."""
    fields: dict[str, Field] = {}
    for field in (field for member in members for field in member.fields):
        known = fields.setdefault(field.name, field)
        if field.type and not known.type:
            fields[field.name] = known._replace(type=field.type)
    without = [member._replace(fields=()) if member.fields else member for member in members]
    return [*without, Member(0, fields=list(fields.values()))]
