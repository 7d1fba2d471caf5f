"""Whether a file is a test, or a test's data, by the convention of its ecosystem."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from jitguard.source import names
from jitguard.source.languages import LANGUAGES

_SPEC_ENDINGS = ("Spec", "_spec", "-spec")  # another file in a "spec" folder may be a specification
_SPEC_HELPERS = frozenset(["fixtures", "support", "helpers", "cassettes", "dummy"])

_FOLDER = "|".join(
    [
        # "integration-tests" and Xcode's "ShopTests", but not a product's "ab-tests".
        r"/(?!(?i:ab[-_]?tests))[\w.-]+[-_.](?:unit)?[Tt]ests/",
        r"(?<!/src)/(?!(?i:abtests))[\w.-]+Tests/",
        r"/[\w.-]+\.[Tt]est/",  # .NET and Eclipse
        r"/src/(?:[a-z]\w*Test|test[A-Z]\w*)/",  # Gradle's source sets
        r"/(?:[\w.-]+[-_])?(?:unit|integration|e2e|system|smoke|functional)[-_]?test/",
        r"/(?:_*tests[-_]\w+|test[-_](?:suite|utils?|helpers?|support|fixtures|resources))/",
    ]
)


def is_for_tests(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    if _is_test_folder(folder):
        return True
    stem, _, extension = name.rpartition(".")
    folders = folder.split("/")
    if extension == "feature" or ("spec" in folders and stem.endswith(_SPEC_ENDINGS)):
        return True
    return any(
        (name.startswith(start) and name.endswith(end) if star else name == start)
        and (not above or above in folders)
        for above, start, star, end in _test_names().get(extension, ())
    )


@cache
def _test_names() -> dict[str, set[tuple[str, str, str, str]]]:
    """By extension: a folder that must be above the file, and its name around a star.

    Java, C#, Swift and PHP have none, so AbTest.java among the product's classes is the product's.
    """
    found = defaultdict(set)
    for language in LANGUAGES.values():
        for pattern in language.test_files:
            above, _, name = pattern.rpartition("/")
            found[name.rpartition(".")[2]].add((above, *name.partition("*")))
    return found


@lru_cache(maxsize=1 << 14)
def _is_test_folder(folder: str) -> bool:
    parts = outside_packages(folder)
    if parts[0] == "t" or ("spec" in parts and not _SPEC_HELPERS.isdisjoint(parts)):
        return True
    if not names.TEST_FOLDERS.isdisjoint(part.lower() for part in parts):
        return True
    return "est" in folder and bool(re.search(_FOLDER, f"/{'/'.join(parts)}/"))


def outside_packages(folder: str) -> list[str]:
    """Its parts, down to where the name of a JVM package begins."""
    parts = folder.split("/")
    for index, part in enumerate(parts[1:], 1):
        if part in names.PACKAGE_ROOTS and parts[index - 1].endswith(("main", "Main", "src")):
            if parts[index - 1 : index + 2] == ["src", part, "test"]:  # beside Ant's src/java/main
                return parts[: index + 2]
            return parts[: index + 1]
        if part in ("com", "org"):
            return parts[:index]
    return parts
