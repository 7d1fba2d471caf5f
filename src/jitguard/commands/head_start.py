"""Git starts, and does what work it can, while numpy and onnxruntime are being imported."""

import contextlib
import gc
from collections.abc import Iterator

from jitguard.diffs import COMMIT_FORMAT, ChangeReader
from jitguard.git import CHECK_MAILMAP, DIFF_TREE, WALK


@contextlib.contextmanager
def head_start(reader: ChangeReader, staged: bool) -> Iterator[None]:
    """Put the heavy imports inside."""
    repository = reader.repository
    reader.start_early(staged)
    repository.expect(WALK, (*DIFF_TREE, COMMIT_FORMAT))  # for a commit that the index lacks
    if repository.has_mailmap:
        repository.expect(CHECK_MAILMAP)
    gc.disable()  # imports make many objects and no garbage
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
