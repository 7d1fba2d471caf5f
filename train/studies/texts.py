"""Two texts as a changed file, without a repository."""

import subprocess
from hashlib import sha1
from pathlib import Path
from tempfile import TemporaryDirectory

from jitguard.git.change import ChangedFile


def changed_file(path: str, before: bytes, after: bytes, salt: bytes = b"") -> ChangedFile:
    """Another `salt` gives the versions other ids, so that nothing is remembered of them."""
    old_blob, blob = sha1(salt + before).hexdigest(), sha1(salt + after).hexdigest()
    with TemporaryDirectory() as folder:
        Path(folder, "before").write_bytes(before)
        Path(folder, "after").write_bytes(after)
        command = ["git", "diff", "--no-index", "--no-color", "--text", "-U0", "before", "after"]
        diff = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    patch = diff[diff.find(b"\n@@ -") : -1]
    contents = {old_blob: before, blob: after}
    return ChangedFile("M", path, path, old_blob, blob, patch=patch, read_blob=contents.get)
