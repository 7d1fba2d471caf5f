"""What one change did to each class: which class it was before, and how much of it is new."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from jitguard.classes.facts import CONSTRUCTOR, Class, Method, Source, short_name, unpacked
from jitguard.source.paths import stem_of

Key = tuple[str, str]  # a class's path and full name
_SAME_CLASS = 0.5  # the share of statements that a renamed class keeps, as in git
_FEWEST_SHARED = 2  # statements; any two empty classes share one
_MOST_COMPARISONS = 10_000


class ClassEdit(NamedTuple):
    """The model's inputs besides the 34 metrics. Sizes are in statements."""

    is_new: int
    is_nested: int
    is_interface: int
    is_module: int
    added: int
    deleted: int
    novel: int  # distinct, and neither in the class before nor moved from another
    methods_added: int
    methods_changed: int
    changed_complexity: int  # of the added and changed methods
    changed_calls: int  # chains in those methods that the class did not have
    complexity_gained: int
    complexity_lost: int
    fields_added: int
    commit_classes: int = 0
    commit_novel: int = 0
    commit_test_classes: int = 0


class Tally(NamedTuple):
    """What a row says of the edit. Unlike the model's inputs, it knows a method by its name."""

    added: int
    changed: int
    removed: int
    is_renamed: bool = False


class Revision(NamedTuple):
    first_line: int
    last_line: int
    metrics: Sequence[float]  # in the order of metrics.NAMES; empty until they are needed
    edit: ClassEdit
    tally: Tally | None  # None where the file's last version could not be read


class Record(NamedTuple):
    """One change's classes. Those whose code it left as it was have no revision."""

    parent: str | None
    revisions: dict[Key, Revision]
    origins: dict[Key, Key]  # for the classes that it renamed or moved
    problems: dict[str, str]  # by path, for its files that could not be read

    @property
    def is_whole(self) -> bool:
        return all(revision.metrics for revision in self.revisions.values())

    def to_stored(self) -> tuple[Any, ...]:
        rows = {
            key: (first, last, metrics, tuple(edit), tally and tuple(tally))
            for key, (first, last, metrics, edit, tally) in self.revisions.items()
        }
        return self.parent, rows, self.origins, self.problems

    @classmethod
    def from_stored(cls, stored: tuple[Any, ...]) -> "Record":
        parent, rows, origins, problems = stored
        revisions = {
            key: Revision(first, last, metrics, ClassEdit._make(edit), tally and Tally._make(tally))
            for key, (first, last, metrics, edit, tally) in rows.items()
        }
        return cls(parent, revisions, origins, problems)


class FilePair(NamedTuple):
    old_path: str
    old: Source
    path: str
    new: Source
    is_product: bool


def compare(
    files: list[FilePair], unread_tests: int, has_old_rules: bool
) -> tuple[dict[Key, Revision], dict[Key, Key]]:
    """The changed classes outside the tests, without metrics, and each renamed one's origin."""
    readable = [file for file in files if not file.new.problem]
    old = {(f.old_path, c.name): c for f in readable for c in f.old.classes}
    new = {(f.path, c.name): c for f in readable for c in f.new.classes}
    origins = _by_name(readable, old)
    origins |= by_statements(old, new, origins, 1 if has_old_rules else _FEWEST_SHARED)
    unknown_before = {file.path for file in files if file.old.problem}
    product = {file.path for file in files if file.is_product}
    old_statements = set(unpacked(b"".join(facts.statements for facts in old.values())))
    revisions, tests = {}, unread_tests
    for key, facts in new.items():
        before = old[origins[key]] if key in origins else None
        if not facts.is_unit or (before and _is_same_code(before, facts)):
            continue
        if key[0] not in product:
            tests += 1
            continue
        if key[0] in unknown_before:
            edit, tally = _edit(facts, facts, old_statements), None
        else:
            edit, tally = _edit(before, facts, old_statements), _tally(before, facts)
        revisions[key] = Revision(facts.first_line, facts.last_line, (), edit, tally)
    totals = {
        "commit_classes": len(revisions),
        "commit_novel": sum(one.edit.novel for one in revisions.values()),
        "commit_test_classes": tests,
    }
    return (
        {key: one._replace(edit=one.edit._replace(**totals)) for key, one in revisions.items()},
        {key: origin for key, origin in origins.items() if key != origin},
    )


def _is_same_code(one: Class, other: Class) -> bool:
    return (one.fingerprint, one.statements) == (other.fingerprint, other.statements)


def _by_name(files: list[FilePair], old: dict[Key, Class]) -> dict[Key, Key]:
    """Which class each one was. One that is named after its file is renamed with it."""
    origins = {}
    for file in files:
        stem, old_stem = stem_of(file.path), stem_of(file.old_path)
        for facts in file.new.classes:
            name = facts.name.removeprefix(file.new.package)
            top, dot, inner = name.partition(".")
            for earlier in (name, old_stem + dot + inner if top == stem else name):
                if (origin := (file.old_path, file.old.package + earlier)) in old:
                    origins[file.path, facts.name] = origin
    return origins


def by_statements(
    old: dict[Key, Class],
    new: dict[Key, Class],
    known: dict[Key, Key],
    fewest_shared: int = _FEWEST_SHARED,
) -> dict[Key, Key]:
    """The origins of the other classes, the most alike first."""
    taken, origins = set(known.values()), {}
    gone = {key: set(unpacked(facts.statements)) for key, facts in old.items() if key not in taken}
    fresh = {key: set(unpacked(facts.statements)) for key, facts in new.items() if key not in known}
    if len(gone) * len(fresh) > _MOST_COMPARISONS:
        return {}
    likeness = [
        (shared / max(len(ours), len(theirs), 1), key, origin)
        for key, ours in fresh.items()
        for origin, theirs in gone.items()
        if (shared := len(ours & theirs)) >= fewest_shared or ours == theirs
    ]
    for share, key, origin in sorted(likeness, reverse=True):
        if share >= _SAME_CLASS and key not in origins and origin not in taken:
            origins[key] = origin
            taken.add(origin)
    return origins


def _tally(before: Class | None, after: Class) -> Tally:
    if before is None:
        return Tally(len(after.methods), 0, 0)
    gone, come = _unmatched(before, after), _unmatched(after, before)
    kept, is_renamed = gone & come, short_name(before.name) != short_name(after.name)
    return Tally((come - kept).total(), kept.total(), (gone - kept).total(), is_renamed)


def _unmatched(facts: Class, other: Class) -> Counter[str]:
    """The names of its methods whose code the other version lacks. Constructors share one."""
    known = {method.fingerprint for method in other.methods}
    methods = [method for method in facts.methods if method.fingerprint not in known]
    return Counter("" if m.modifiers & CONSTRUCTOR else m.callee.partition("/")[0] for m in methods)


def _edit(before: Class | None, after: Class, old_statements: set[int]) -> ClassEdit:
    old = before or after._replace(fields=[], methods=[], statements=b"")
    had, has = Counter(unpacked(old.statements)), Counter(unpacked(after.statements))
    # This is `has - had`, which would loop over every statement in Python.
    added = {one: n - had[one] for one, n in has.items() - had.items() if n > had[one]}
    fingerprints = {method.fingerprint for method in old.methods}
    touched = [method for method in after.methods if method.fingerprint not in fingerprints]
    callees = {method.callee for method in touched}
    signatures = {(m.callee, *m.parameters) for m in old.methods if m.callee in callees}
    new_methods = sum((method.callee, *method.parameters) not in signatures for method in touched)
    chains = _chains(touched) - _chains(old.methods) if touched else ()
    growth = after.complexity - old.complexity
    return ClassEdit(
        is_new=int(before is None),
        is_nested=int(bool(after.outer)),
        is_interface=int(after.kind in ("interface", "annotation")),
        is_module=int(after.kind == "module"),
        added=sum(added.values()),
        deleted=had.total() + sum(added.values()) - has.total(),
        novel=len(added.keys() - old_statements),
        methods_added=new_methods,
        methods_changed=len(touched) - new_methods,
        changed_complexity=sum(method.complexity for method in touched),
        changed_calls=len(chains),
        complexity_gained=max(0, growth),
        complexity_lost=max(0, -growth),
        fields_added=len({f.name for f in after.fields} - {f.name for f in old.fields}),
    )


def _chains(methods: Sequence[Method]) -> set[str]:
    return set("\n".join([method.chains for method in methods if method.chains]).splitlines())
