"""Java, through tree-sitter."""

from zlib import crc32

from jitguard.classes.facts import CONSTRUCTOR, HELPER, Class, Members, Source, packed
from jitguard.classes.languages.java.names import JavaCodebase, outline
from jitguard.classes.languages.language import ClassLanguage
from jitguard.errors import needing_extra


def _read(path: str, content: bytes, known: Members) -> Source:
    with needing_extra("classes"):
        from jitguard.classes.languages.java import declarations

    return declarations.read(path, content, known)


def _read_by_old_rules(path: str, content: bytes, known: Members) -> Source:
    source = _read(path, content, known)
    classes = [_by_old_rules(one) for one in source.classes if one.kind != "module"]
    return source._replace(classes=classes)


def _by_old_rules(facts: Class) -> Class:
    """Constructors are no methods, and a change is seen in the statements' hashes alone."""
    methods, chains = [], set(facts.chains)
    for method in facts.methods:
        if method.modifiers & CONSTRUCTOR:
            chains.update(method.chains.splitlines())
        else:
            modifiers = method.modifiers & ~HELPER
            methods.append(
                method._replace(modifiers=modifiers, fingerprint=method.rough_fingerprint)
            )
    fingerprint = crc32(packed(method.fingerprint for method in methods))
    return facts._replace(methods=methods, chains=chains, fingerprint=fingerprint)


JAVA = ClassLanguage("java", ".java", outline, _read, JavaCodebase, names_follow_paths=False)

# What a stored model that lists no `languages` was trained on.
JAVA_BY_OLD_RULES = JAVA._replace(name="old-java", read=_read_by_old_rules, has_old_rules=True)
