"""What keeps a changed file's lines from being read, and whether they may be code."""

import re

from jitguard.git.change import Change, ChangedFile
from jitguard.git.process import FILE_LIMIT, OVERSIZED, Git, is_binary
from jitguard.git.repository import Repository
from jitguard.source.detection import language_of
from jitguard.source.file_version import version_of
from jitguard.source.headers import has_generated_header
from jitguard.source.kinds import is_media, is_source, kind_of
from jitguard.source.notebooks import narrow_to_code
from jitguard.source.own_lines import split_at_returns

IN_CONFLICT = "a conflict is not resolved yet"

_MARKERS = (b"<<<<<<<", b">>>>>>>")
_ADDED_MARKER = re.compile(rb"\n\+(?:<{7,}+|>{7,}+) ")
_FIXTURE_FOLDERS = frozenset(["fixtures", "__fixtures__", "testdata", "resources"])


def find_lines(file: ChangedFile, change: Change, repository: Repository) -> None:
    """Settle which lines the file has, or why it has none."""
    if file.path.endswith(".ipynb") and file.has_lines:
        narrow_to_code(file)
    split_at_returns(file)
    if file.is_submodule:
        file.why_unread = "a submodule"
    elif not file.patch and _is_oversized(file, repository):
        file.has_lines = False
        if not is_media(file.path) and file.old_blob != file.blob:
            file.why_unread = OVERSIZED
            file.hides_code = may_be_code(file, _has_text(file, repository))
    elif not file.has_lines:
        file.hides_code = may_be_code(file, _has_text(file, repository))
        if file.hides_code or kind_of(file.path, file.is_test).is_product:
            file.why_unread = "binary, or in an encoding such as UTF-16"
    elif _ADDED_MARKER.search(file.patch) and _is_in_conflict(file, change, repository):
        file.why_unread, file.hides_code = IN_CONFLICT, may_be_code(file, has_text=True)


def make_binary(file: ChangedFile) -> None:
    """As the attribute `-diff` asks, which teams mostly give to data and to what a tool writes."""
    is_code = is_source(file.path, file.is_test)
    if file.patch and (is_code or kind_of(file.path, file.is_test).is_product):
        file.why_unread = "binary by its attribute -diff"
        content = file.content_before() or file.content_after() or b""
        file.hides_code = is_code and not has_generated_header(content)
    file.has_lines = False
    file.set_patch(b"")


def may_be_code(file: ChangedFile, has_text: bool) -> bool:
    """Any unknown name counts as the product's, also that of an archive or of a model's weights."""
    if is_source(file.path, file.is_test):
        return True
    is_product = kind_of(file.path, file.is_test).is_product
    return is_product and (has_text or language_of(file.path) is not None)  # as of setup.py


def unmerged_paths(repository: Repository) -> set[str]:
    """Of the user's own index, whatever has been staged aside. No diff of it shows these."""
    git = Git(repository.root, repository.variables)
    entries = git.text("ls-files", "-z", "--unmerged").split("\0")[:-1]
    return {entry.partition("\t")[2] for entry in entries}


def _is_in_conflict(file: ChangedFile, change: Change, repository: Repository) -> bool:
    """For a file that gains markers. A document, a fixture or a string may hold them on purpose."""
    if change.merged or (not change.commit and file.path in unmerged_paths(repository)):
        return True
    is_product = kind_of(file.path, file.is_test).is_product
    is_fixture = not is_product and not _FIXTURE_FOLDERS.isdisjoint(file.path.split("/"))
    if is_fixture or not may_be_code(file, has_text=True):
        return False
    lines = version_of(file.path, file.content_after() or b"").marked
    return any(line.startswith(_MARKERS) for line in lines)


def _is_oversized(file: ChangedFile, repository: Repository) -> bool:
    sizes = list(repository.sizes([file.old_blob, file.blob]))
    return any(size and size > FILE_LIMIT for size in sizes)


def _has_text(file: ChangedFile, repository: Repository) -> bool:
    """Whether either version is text, or at least begins as a script."""
    blobs = [file.old_blob, file.blob]
    sizes = zip(blobs, list(repository.sizes(blobs)), strict=True)
    small = [blob for blob, size in sizes if size and size <= FILE_LIMIT]
    contents = (repository.blob(blob) or b"" for blob in small)
    return any(each.startswith(b"#!") or not is_binary(each) for each in contents)
