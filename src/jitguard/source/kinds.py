"""What a path says about its file. When in doubt, the file is part of the product."""

from enum import Enum
from functools import lru_cache
from typing import Literal

from jitguard.source import names
from jitguard.source.conventions import is_for_tests, outside_packages
from jitguard.source.detection import needs_first_line, syntax_of
from jitguard.source.languages import CODE_EXTENSIONS

Reason = Literal["lock file", "generated", "vendored"]

UNSPECIFIED = b"unspecified"  # git's value for an attribute that no pattern sets


class Kind(Enum):
    CODE = "code"
    SETTINGS = "settings"  # also build files, CI, templates and migrations
    TEST = "test"  # also a test's data
    DOCS = "docs"
    DATA = "data"  # also media

    @property
    def is_product(self) -> bool:
        return self in (Kind.CODE, Kind.SETTINGS)


@lru_cache(maxsize=1 << 16)
def kind_of(path: str, is_test: bool | None = None) -> Kind:
    """`is_test` is the word of the setting `tests`, which overrules the conventions."""
    if is_for_tests(path) if is_test is None else is_test:
        return Kind.TEST
    folder, _, name = path.rpartition("/")
    folders = folder.lower().split("/")
    extension = _extension(name)
    if _is_read_by_product(folders, name, extension):
        return Kind.SETTINGS
    if extension in names.DATA_EXTENSIONS:
        return Kind.DATA
    if _is_docs(folders, name, extension):
        return Kind.DOCS
    if extension in names.TRANSLATION_EXTENSIONS and not names.TRANSLATION_FOLDERS.isdisjoint(
        folders[-2:]
    ):
        return Kind.DATA
    return Kind.SETTINGS if _is_settings(folders, name, extension) else Kind.CODE


@lru_cache(maxsize=1 << 16)
def is_source(path: str, is_test: bool | None = None) -> bool:
    """Whether it is in a programming language, and the product's or a test's."""
    is_code = _extension(path.rpartition("/")[2]) in CODE_EXTENSIONS
    return is_code and kind_of(path, is_test) in (Kind.CODE, Kind.TEST)


def may_be_script(path: str, is_test: bool | None = None) -> bool:
    """Whether only a name such as `History` or `run.1` makes it docs, which a shebang overrules."""
    if kind_of(path, is_test) is not Kind.DOCS:
        return False
    extension = _extension(path.rpartition("/")[2])
    is_in_docs = path.partition("/")[0].lower() in names.DOC_FOLDERS
    return not is_in_docs and (not extension or extension.isdigit())


def is_media(path: str) -> bool:
    """Whether it is binary by its name, so that nobody would miss its lines."""
    return _extension(path.rpartition("/")[2]) in names.MEDIA_EXTENSIONS


def _extension(name: str) -> str:
    _, dot, extension = name.rpartition(".")
    return extension.lower() if dot else ""


def _is_read_by_product(folders: list[str], name: str, extension: str) -> bool:
    """Prose and tables that are a product's prompts, pages, version or rules."""
    if name.lower().startswith("readme") or not names.DOC_FOLDERS.isdisjoint(folders):
        return False
    if extension in ("csv", "tsv"):
        return name.startswith(names.RULE_TABLES) or not names.RULE_FOLDERS.isdisjoint(folders)
    if extension not in ("md", "mdx", "txt"):
        return False
    can_be_page = extension == "mdx" or (extension == "md" and "src" in folders)
    return (
        name == "VERSION.txt"
        or name.endswith(".prompt.md")
        or not names.PROMPT_FOLDERS.isdisjoint(folders)
        or (can_be_page and not names.PAGE_FOLDERS.isdisjoint(folders))
    )


def _is_docs(folders: list[str], name: str, extension: str) -> bool:
    if folders[0] in names.DOC_FOLDERS:
        modules = syntax_of(name).modules
        if modules and modules.imports_folders:  # the folder is a package, as Cobra's `doc` is
            return False
        return folders[0] != "man" or extension not in CODE_EXTENSIONS
    if extension in CODE_EXTENSIONS:  # history.py, or a product's own src/docs/editor.ts
        return False
    if "templates" in folders and extension in ("txt", "md"):
        return False
    if extension in names.DOC_EXTENSIONS:
        return not (extension.isdigit() and name[-3:-2].isdigit())  # python3.9 is no man page
    if extension == "txt":
        return _is_prose(folders, name)
    stem = name.partition(".")[0].partition("-")[0]
    if stem.lower() in names.DOC_FILES and not stem.islower():  # bin/changes is a script
        has_language = extension in names.SETTINGS_EXTENSIONS or not needs_first_line(name)
        return stem.isupper() or not has_language
    return name == "INSTALL" or (
        folders[0] in names.NEWS_FOLDERS and extension not in ("xml", "yml", "yaml", "json")
    )


def _is_prose(folders: list[str], name: str) -> bool:
    """For a .txt file, which may also be a list that a program reads."""
    stem = name.partition(".")[0].partition("-")[0]
    return (
        stem.isupper()
        or stem.lower() in names.DOC_FILES
        or not names.DOC_FOLDERS.isdisjoint(folders)
        or not names.NEWS_FOLDERS.isdisjoint(folders)
    )


def _is_settings(folders: list[str], name: str, extension: str) -> bool:
    lower = name.lower()
    return (
        extension in names.SETTINGS_EXTENSIONS
        or extension == "txt"
        or name.startswith(".")
        or name in names.SETTINGS_FILES_BY_CASE
        or lower in names.SETTINGS_FILES
        or lower.endswith(names.SETTINGS_ENDINGS)
        or (  # Dockerfile.dev, but not dockerfile.go
            extension not in CODE_EXTENSIONS and lower.partition(".")[0] in names.SETTINGS_FILES
        )
        or not names.SETTINGS_FOLDERS.isdisjoint(folders)
        or folders[-2:] == ["db", "migrate"]
    )


def why_left_out(
    path: str, generated_attribute: bytes = UNSPECIFIED, vendored_attribute: bytes = UNSPECIFIED
) -> Reason | None:
    """Why nobody here writes this file by hand. Its two linguist attributes overrule the lists."""
    folder, rooted = path.rpartition("/")[0], f"/{path}"
    in_generated, in_vendored = _folder_origin(folder)
    is_lock = rooted.endswith(names.LOCK_FILES)
    is_generated = is_lock or in_generated or rooted.endswith(names.GENERATED_FILES)
    if _decide(generated_attribute, is_generated):
        return "lock file" if is_lock else "generated"
    if _decide(vendored_attribute, in_vendored or rooted.endswith(names.VENDORED_FILES)):
        return "vendored"
    return None


@lru_cache(maxsize=1 << 14)
def _folder_origin(folder: str) -> tuple[bool, bool]:
    """Whether its files are generated, and whether they are vendored."""
    parts = outside_packages(folder)
    is_vendored = not names.VENDORED_FOLDERS.isdisjoint(parts)
    if "vendor" in parts:
        at = parts.index("vendor")
        above = [part.lower() for part in parts[:at]]
        is_vendored |= (
            names.APPLICATION_FOLDERS.isdisjoint(above)
            or not names.ASSET_FOLDERS.isdisjoint(above[-1:])
            or "." in "".join(parts[at + 1 : at + 2])  # Go's vendor/github.com
        )
    return not names.GENERATED_FOLDERS.isdisjoint(parts), is_vendored


def _decide(attribute: bytes, listed: bool) -> bool:
    return listed if attribute == UNSPECIFIED else attribute not in (b"unset", b"false")
