"""Reads the classes of a Java file."""

from functools import lru_cache, partial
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
    short_name,
)
from jitguard.classes.languages.java.bodies import (
    Erasure,
    JavaCode,
    declared_type,
    parameter,
    type_name,
)
from jitguard.classes.languages.java.grammar import GRAMMAR, without_comments
from jitguard.classes.languages.members import DEEPEST, TOO_NESTED, assemble
from jitguard.classes.languages.parsing import Parsed, parts, words

_KINDS = {
    f"{kind}_declaration": kind.removesuffix("_type")
    for kind in ("class", "interface", "enum", "record", "annotation_type")
}
_MODIFIERS = {
    "public": facts.PUBLIC,
    "protected": facts.PROTECTED,
    "private": facts.PRIVATE,
    "static": facts.STATIC,
    "abstract": facts.ABSTRACT,
    "default": facts.DEFAULT,
}
_PARENT_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_METHODS = ("method_declaration", "annotation_type_element_declaration", *_CONSTRUCTORS)
_BRACES_AS_ENDS = bytes.maketrans(b"{}", b";;")
_SPACE = b" \t\r\n\f"


def read(path: str, content: bytes, known: Members) -> Source:
    file = GRAMMAR.parse(path, content, known)
    package, imports, wildcards, classes, loose = "", {}, [], list[Class](), []
    for node in parts(file.root):
        kind = node.type
        if kind == "import_declaration":
            name, is_wildcard = _imported(file.text[node.start_byte : node.end_byte])
            if is_wildcard:
                wildcards.append(name)
            else:
                imports[short_name(name)] = name
        elif kind == "package_declaration":
            package = "".join(words(parts(node)[-1]).split()) + "."
        elif kind in _KINDS:
            classes += _read_class(file, package, [], {}, node)
        elif kind in ("method_declaration", "local_variable_declaration"):
            loose.append(node)
    if any(node.type == "method_declaration" for node in loose):
        classes.insert(0, _compact_class(file, package, loose))
    distinct = list({one.name: one for one in classes}.values())
    return Source(package, imports, wildcards, distinct, file.members)


def _compact_class(file: Parsed, package: str, nodes: list[Node]) -> Class:
    """The one that a compact source file's top-level methods and fields make."""
    members = [_member(file, {}, "class", node) for node in nodes]
    first, last = nodes[0].start_point[0] + 1, nodes[-1].end_point[0] + 1
    module = assemble(package, [MODULE], "module", file.root, [], members)
    return module._replace(first_line=first, last_line=last, lines=last - first + 1)


@lru_cache(1 << 14)
def _imported(declaration: bytes) -> tuple[str, bool]:
    """The name, and whether a star follows it."""
    tokens = without_comments(declaration).decode().rstrip(";").split()[1:]
    name = "".join(token for token in tokens if token != "static")
    return name.removesuffix(".*"), name.endswith("*")


def _read_class(
    file: Parsed, package: str, outers: list[str], erasure: Erasure, node: Node
) -> list[Class]:
    """The class, then those inside it."""
    if len(outers) > DEEPEST:
        raise UnreadableError(TOO_NESTED)
    names = [*outers, words(node.child_by_field_name("name"))]
    kind, erasure = _KINDS[node.type], _with_type_variables(node, erasure)
    scope, body = f"{kind} {erasure}", parts(node)[-1]
    heading, parents = file.meaning(node, scope, partial(_heading, file, erasure), body.start_byte)
    read_member = partial(_member, file, erasure, kind)
    members, inner = [heading], list[Class]()
    for child in _declarations(body):
        if child.type in _KINDS:
            nested = _read_class(file, package, names, erasure, child)
            inner += nested
            members.append(Member(nested[0].logical_lines))
        else:
            members.append(file.member(child, scope, read_member))
    return [assemble(package, names, kind, node, parents, members), *inner]


def _declarations(body: Node) -> list[Node]:
    inside = parts(body)
    if inside and inside[-1].type == "enum_body_declarations":
        return inside[:-1] + parts(inside[-1])
    return inside


def _parents(header: list[Node]) -> list[Node]:
    named = [part for clause in header if clause.type in _PARENT_CLAUSES for part in parts(clause)]
    return [one for part in named for one in (parts(part) if part.type == "type_list" else [part])]


def _heading(file: Parsed, erasure: Erasure, node: Node) -> tuple[Member, list[str]]:
    """With the names of its parents. A record's components are private fields."""
    *header, body = parts(node)
    components = [c for part in header if part.type == "formal_parameters" for c in parts(part)]
    fields = [Field(*parameter(component, erasure), facts.PRIVATE) for component in components]
    codes = [JavaCode(part, erasure, file) for part in header]
    mentions = {name for code in codes for name in code.mentions}
    literals = b"".join(code.literals for code in codes)
    hashes = _hashes(file.text[node.start_byte : body.start_byte], literals)
    parents = [type_name(parent, {}) for parent in _parents(header)]
    return Member(2, mentions, [], *hashes, fields=fields), parents


def _member(file: Parsed, erasure: Erasure, class_kind: str, node: Node) -> Member:
    erasure = _with_type_variables(node, erasure)
    code = JavaCode(node, erasure, file)
    statements, fingerprint = _hashes(file.text[node.start_byte : node.end_byte], code.literals)
    if node.type in _METHODS:
        body, scope = node.child_by_field_name("body"), f"signature in {class_kind} {erasure}"
        read = partial(_signature, erasure, class_kind)
        signature = file.meaning(node, scope, read, body.start_byte if body else 0)
        is_constructor = node.type in _CONSTRUCTORS  # which changes its name with its class
        own = _hashes(_unnamed(file, node), code.literals)[1] if is_constructor else fingerprint
        hashes = crc32(own), crc32(statements)
        method = Method(*signature, 1 + code.branches, "\n".join(code.chains()), *hashes)
        return Member(code.lines, code.mentions, [], statements, fingerprint, methods=[method])
    modifiers = _modifiers(node)
    fields = [
        Field(words(one.child_by_field_name("name")), declared_type(node, one, erasure), modifiers)
        for one in node.children_by_field_name("declarator")
    ]
    if node.type == "enum_constant":
        name = words(node.child_by_field_name("name"))
        fields = [Field(name, facts.THIS, facts.PUBLIC | facts.STATIC)]
    lines = code.lines + 2 * (node.type == "block")  # an initializer's braces
    return Member(lines, code.mentions, code.chains(), statements, fingerprint, fields=fields)


def _unnamed(file: Parsed, node: Node) -> bytes:
    name = node.child_by_field_name("name")
    assert name
    return file.text[node.start_byte : name.start_byte] + file.text[name.end_byte : node.end_byte]


def _signature(
    erasure: Erasure, class_kind: str, node: Node
) -> tuple[str, list[str], str, int, int]:
    """The first five parts of a Method."""
    listed = parts(node.child_by_field_name("parameters"))
    listed = [one for one in listed if one.type != "receiver_parameter"]
    unknown, modifiers = dict.fromkeys(erasure, facts.TYPE_VARIABLE), _modifiers(node)
    count = "*" if listed and listed[-1].type == "spread_parameter" else len(listed)
    name, returns = words(node.child_by_field_name("name")), declared_type(node, node, erasure)
    if class_kind == "interface" and modifiers & (facts.STATIC | facts.PRIVATE):
        modifiers |= facts.HELPER
    if node.type in _CONSTRUCTORS:
        name, returns, modifiers = f"new {name}", facts.THIS, modifiers | facts.CONSTRUCTOR
    elif node.child_by_field_name("body") is None and "native" not in _keywords(node):
        modifiers |= facts.ABSTRACT
    parameters = [short_name(parameter(one, unknown)[1]) for one in listed]
    values = len(listed) + (returns != "void")
    returns = "" if returns == "void" else returns
    return f"{name}/{count}", parameters, returns, values, modifiers


def _modifiers(node: Node) -> int:
    return sum(_MODIFIERS.get(word, 0) for word in _keywords(node))


def _keywords(node: Node) -> set[str]:
    first = node.child(0)
    return {one.type for one in first.children} if first and first.type == "modifiers" else set()


def _with_type_variables(node: Node, erasure: Erasure) -> Erasure:
    declared = dict(erasure)
    for variable in parts(node.child_by_field_name("type_parameters")):
        name, *bounds = (part for part in parts(variable) if "annotation" not in part.type)
        declared[words(name)] = type_name(parts(bounds[0])[0], declared) if bounds else "Object"
    return declared


def _hashes(text: bytes, literals: bytes | bytearray) -> tuple[bytes, bytes]:
    """Those of the statements, and one that also sees braces and the spaces in literals."""
    dense = without_comments(text).translate(None, _SPACE)
    statements = filter(None, dense.translate(_BRACES_AS_ENDS).split(b";"))
    return facts.packed(map(crc32, statements)), facts.packed([crc32(dense + literals)])
