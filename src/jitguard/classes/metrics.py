"""The 34 class metrics of Ardimento et al. (2020), with JaSoMe's definitions."""

from collections.abc import Iterable, Sequence

from jitguard.classes.calls import Calls
from jitguard.classes.codebase import Codebase, Type
from jitguard.classes.facts import (
    ABSTRACT,
    DEFAULT,
    HELPER,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    TYPE_VARIABLE,
    Field,
    Method,
)

NAMES = tuple(  # in the order of the paper's Table 1
    """Ad Ai Ait Ao Av ClRCi ClTCi DIT HMd HMi MHF MIF Ma Md Mi Mit Mo NF NM NMA NMI NOA NOCh NOD
    NOL NOPa NPF NSF NSM PMd RTLOC SIX TLOC WMC""".split()
)
_NOT_INHERITED = PRIVATE | HELPER


def measure(codebase: Codebase, subject: Type) -> dict[str, float]:
    """Every metric, in the order of NAMES. A ratio of nothing is 0."""
    facts, ancestors = subject.facts, codebase.lineage(subject)[1:]
    depth = _depth(codebase, subject)
    values = {
        "DIT": depth,
        "NOA": len(ancestors),
        "NOCh": len(codebase.children(subject)),
        "NOD": _descendants(codebase, subject),
        "NOPa": len(codebase.parents(subject)),
        "RTLOC": facts.lines,
        "TLOC": facts.logical_lines,
        "WMC": facts.complexity,
        **_attributes(facts.fields, ancestors),
        **_methods(facts.methods, ancestors, depth),
        **_coupling(codebase, subject),
    }
    return {name: round(values[name], 4) for name in NAMES}


def _descendants(codebase: Codebase, subject: Type) -> int:
    reached, seen = [subject], {subject}
    for parent in reached:
        children = set(codebase.children(parent)) - seen
        seen |= children
        reached += children
    return len(reached) - 1


def _depth(codebase: Codebase, subject: Type) -> int:
    """The classes on the longest way up, or around a cycle."""
    depth, level = 0, {subject}
    while level and depth < len(codebase.lineage(subject)):
        depth, level = depth + 1, {parent for one in level for parent in codebase.parents(one)}
    return depth


def _attributes(fields: Sequence[Field], ancestors: list[Type]) -> dict[str, float]:
    theirs = {f.name for one in ancestors for f in one.facts.fields if not f.modifiers & PRIVATE}
    hidden = len(theirs & {field.name for field in fields})
    return {
        "Ad": len(fields),
        "Ai": len(theirs) - hidden,
        "Ait": len(theirs),
        "Ao": hidden,
        "Av": len(fields) - _having(PRIVATE | PROTECTED, fields),
        "NF": len(fields),
        "NPF": _having(PUBLIC, fields),
        "NSF": _having(STATIC, fields),
    }


def _methods(methods: Sequence[Method], ancestors: list[Type], depth: int) -> dict[str, float]:
    theirs = [m for one in ancestors for m in one.facts.methods if not m.modifiers & _NOT_INHERITED]
    overriding, not_overridden = _match(methods, theirs)
    defined = _implemented(methods)
    replacing, inherited = _match(defined, _implemented(theirs))
    public = _having(PUBLIC, defined)
    return {
        "HMd": len(defined) - public,
        "HMi": _having(PROTECTED | DEFAULT, (m for m in inherited if not m.modifiers & PUBLIC)),
        "MHF": _ratio(public, len(defined)),
        "MIF": _ratio(len(inherited), len(defined) + len(inherited)),
        "Ma": len(defined) + len(inherited),
        "Md": len(defined),
        "Mi": len(inherited),
        "Mit": len(inherited) + replacing,
        "Mo": replacing,
        "NM": len(methods),
        "NMA": len(methods) - overriding,
        "NMI": len(not_overridden),
        "NSM": _having(STATIC, methods),
        "PMd": public,
        "SIX": _ratio(depth * overriding, len(methods)),
    }


def _match(own: Sequence[Method], theirs: list[Method]) -> tuple[int, list[Method]]:
    """How many of `own` override one of `theirs`; and the rest of theirs, each signature once."""
    if not theirs:
        return 0, []
    distinct: dict[str, list[Method]] = {}
    for method in theirs:
        namesakes = distinct.setdefault(method.callee, [])
        if not namesakes or not any(_overrides(nearer, method) for nearer in namesakes):
            namesakes.append(method)
    overriding = 0
    for method in own:
        if namesakes := distinct.get(method.callee, []):
            left = [other for other in namesakes if not _overrides(method, other)]
            overriding += len(left) < len(namesakes)
            distinct[method.callee] = left
    return overriding, [method for namesakes in distinct.values() for method in namesakes]


def _overrides(method: Method, namesake: Method) -> bool:
    pairs = zip(method.parameters, namesake.parameters, strict=False)
    return len(method.parameters) == len(namesake.parameters) and all(
        ours == theirs or theirs.startswith(TYPE_VARIABLE) for ours, theirs in pairs
    )


def _coupling(codebase: Codebase, subject: Type) -> dict[str, float]:
    """Links, and Card and Glass's system complexity: fan-out squared + data / (fan-out + 1)."""
    facts, calls, total = subject.facts, Calls(codebase, subject), 0.0
    for method in facts.methods:
        fan_out = sum(map(calls.__getitem__, method.chains.splitlines()))
        total += fan_out**2 + method.values / (fan_out + 1)
    for chain in facts.chains:
        calls.follow(chain)
    linked = {codebase.find(name, subject) for name in facts.mentions} | calls.reached
    return {
        "ClRCi": _ratio(total, len(facts.methods)),
        "ClTCi": total,
        "NOL": len(linked - {None, subject}),
    }


def _implemented(methods: Iterable[Method]) -> list[Method]:
    """JaSoMe takes an interface to implement its default methods alone."""
    return [method for method in methods if not method.modifiers & (ABSTRACT | HELPER)]


def _having(modifiers: int, members: Iterable[Field | Method]) -> int:
    return len([member for member in members if member.modifiers & modifiers])


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0
