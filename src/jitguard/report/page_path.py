"""Where a page may be written."""

from pathlib import Path

from jitguard.errors import JitguardError

# Every page's policy starts so, within its first few lines.
_MARK = b"default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def check_page_path(path: Path) -> None:
    """Refuse a place that cannot take a page. Call it before a long job too, to fail early."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise JitguardError(f"{path} is not a plain file: name another with --html")
    if path.exists():  # `hotspots --html src/pool.c` is easily typed, and must not cost that file
        with path.open("rb") as file:
            start = file.read(500)
        if start and _MARK not in start:
            raise JitguardError(
                f"--html would overwrite {path}, which is not a page of jitguard's: "
                "name a new file, such as jitguard.html"
            )
