"""Reads the classes of a Java file."""

from functools import lru_cache, partial
from zlib import crc32

from tree_sitter import Node

from jitguard.classes import facts
from jitguard.classes.facts import MODULE, Class, Field, Method, Source, UnreadableError, short_name
from jitguard.classes.languages.java.bodies import (
    Code,
    Erasure,
    declared_type,
    parameter,
    type_name,
)
from jitguard.classes.languages.java.grammar import GRAMMAR, literals_in, without_comments
from jitguard.classes.languages.members import DEEPEST, TOO_NESTED, Member, assemble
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


def read(path: str, content: bytes) -> Source:
    file = GRAMMAR.parse(path, content)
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
            classes += _read_class(file, node, package, [], {})
        elif kind in ("method_declaration", "local_variable_declaration"):
            loose.append(_member(file, {}, "class", node))
    if any(member.methods for member in loose):  # a compact source file
        classes.insert(0, assemble(package, [MODULE], "module", file.root, [], loose))
    return Source(package, imports, wildcards, list({c.name: c for c in classes}.values()))


@lru_cache(1 << 14)
def _imported(declaration: bytes) -> tuple[str, bool]:
    """The name, and whether a star follows it."""
    tokens = without_comments(declaration).decode().rstrip(";").split()[1:]
    name = "".join(token for token in tokens if token != "static")
    return name.removesuffix(".*"), name.endswith("*")


def _read_class(
    file: Parsed, node: Node, package: str, outers: list[str], erasure: Erasure
) -> list[Class]:
    """The class, then those inside it."""
    if len(outers) > DEEPEST:
        raise UnreadableError(TOO_NESTED)
    names = [*outers, words(node.child_by_field_name("name"))]
    kind, erasure = _KINDS[node.type], _with_type_variables(node, erasure)
    scope, read_member = f"{kind} {erasure}", partial(_member, file, erasure, kind)
    *header, body = parts(node)
    heading = file.text[node.start_byte : body.start_byte], scope
    if heading not in file.meanings:
        file.meanings[heading] = _heading(file, heading[0], header, erasure)
    members: list[Member] = [file.meanings[heading]]
    inner: list[Class] = []
    for child in _declarations(body):
        if child.type in _KINDS:
            nested = _read_class(file, child, package, names, erasure)
            inner += nested
            members.append(Member(nested[0].logical_lines))
        else:
            members.append(file.meaning(child, scope, read_member))
    parents = [type_name(parent, {}) for parent in _parents(header)]
    return [assemble(package, names, kind, node, parents, members), *inner]


def _declarations(body: Node) -> list[Node]:
    inside = parts(body)
    if inside and inside[-1].type == "enum_body_declarations":
        return inside[:-1] + parts(inside[-1])
    return inside


def _parents(header: list[Node]) -> list[Node]:
    named = [part for clause in header if clause.type in _PARENT_CLAUSES for part in parts(clause)]
    return [one for part in named for one in (parts(part) if part.type == "type_list" else [part])]


def _heading(file: Parsed, text: bytes, header: list[Node], erasure: Erasure) -> Member:
    """A record's components are private fields."""
    components = [c for part in header if part.type == "formal_parameters" for c in parts(part)]
    fields = [Field(*parameter(component, erasure), facts.PRIVATE) for component in components]
    mentions = {name for part in header for name in Code(part, erasure, file).mentions}
    return Member(2, mentions, [], *_hashes(text), fields)


def _member(file: Parsed, erasure: Erasure, class_kind: str, node: Node) -> Member:
    erasure = _with_type_variables(node, erasure)
    code = Code(node, erasure, file)
    statements, fingerprint = hashes = _hashes(file.text[node.start_byte : node.end_byte])
    modifiers = sum(_MODIFIERS.get(word, 0) for word in _keywords(node))
    if node.type in _METHODS:
        if class_kind == "interface" and modifiers & (facts.STATIC | facts.PRIVATE):
            modifiers |= facts.HELPER
        method = _method(node, modifiers, code, hashes, erasure)
        return Member(code.lines, code.mentions, [], statements, fingerprint, [], [method])
    fields = [
        Field(words(one.child_by_field_name("name")), declared_type(node, one, erasure), modifiers)
        for one in node.children_by_field_name("declarator")
    ]
    if node.type == "enum_constant":
        name = words(node.child_by_field_name("name"))
        fields = [Field(name, facts.THIS, facts.PUBLIC | facts.STATIC)]
    lines = code.lines + 2 * (node.type == "block")  # an initializer's braces
    return Member(lines, code.mentions, code.chains(), statements, fingerprint, fields)


def _method(
    node: Node, modifiers: int, code: Code, hashes: tuple[bytes, bytes], erasure: Erasure
) -> Method:
    listed = parts(node.child_by_field_name("parameters"))
    listed = [one for one in listed if one.type != "receiver_parameter"]
    unknown = dict.fromkeys(erasure, facts.TYPE_VARIABLE)
    count = "*" if listed and listed[-1].type == "spread_parameter" else len(listed)
    name, returns = words(node.child_by_field_name("name")), declared_type(node, node, erasure)
    if node.type in _CONSTRUCTORS:
        name, returns, modifiers = f"new {name}", facts.THIS, modifiers | facts.CONSTRUCTOR
    elif node.child_by_field_name("body") is None and "native" not in _keywords(node):
        modifiers |= facts.ABSTRACT
    return Method(
        callee=f"{name}/{count}",
        parameters=[short_name(parameter(one, unknown)[1]) for one in listed],
        returns="" if returns == "void" else returns,
        values=len(listed) + (returns != "void"),
        modifiers=modifiers,
        complexity=1 + code.branches,
        chains=code.chains(),
        fingerprint=crc32(hashes[1]),
        rough_fingerprint=crc32(hashes[0]),
    )


def _keywords(node: Node) -> set[str]:
    first = node.child(0)
    return {one.type for one in first.children} if first and first.type == "modifiers" else set()


def _with_type_variables(node: Node, erasure: Erasure) -> Erasure:
    declared = dict(erasure)
    for variable in parts(node.child_by_field_name("type_parameters")):
        name, *bounds = (part for part in parts(variable) if "annotation" not in part.type)
        declared[words(name)] = type_name(parts(bounds[0])[0], declared) if bounds else "Object"
    return declared


def _hashes(text: bytes) -> tuple[bytes, bytes]:
    """Those of the statements, and one that also sees braces and the spaces in literals."""
    code = without_comments(text)
    dense = code.translate(None, _SPACE)
    statements = filter(None, dense.translate(_BRACES_AS_ENDS).split(b";"))
    return facts.packed(map(crc32, statements)), facts.packed([crc32(dense + literals_in(code))])
