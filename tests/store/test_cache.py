import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from jitguard.store.cache import Cache, sweep
from tests.histories import generate


def test_damage_an_unwritable_cache_and_rivals_change_no_result(repo, home):
    generate(repo, 1, length=90)
    expected = repo.json("score", "--all")
    entries = [path for path in (home / "cache").rglob("*-*") if path.is_file()]
    assert {path.name.split("-")[0] for path in entries} >= {"fixes", "recent"}
    for path in entries:
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    assert repo.json("score", "--all") == expected
    shutil.rmtree(home / "cache")
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: repo.json("score", "--all"), range(3))) == [expected] * 3
    shutil.rmtree(home / "cache")
    (home / "cache").write_text("a file where the folder should be")
    assert repo.json("score", "--all") == expected


def test_sweeping_forgets_deleted_repositories_then_the_least_used(tmp_path):
    caches = {}
    for name in ("deleted", "old", "new"):
        (tmp_path / name).mkdir()
        caches[name] = Cache(tmp_path / name)
        caches[name].write("entry", b"x" * 100)
    (tmp_path / "deleted").rmdir()
    leftover = caches["new"].folder / ".entry.0.unfinished"
    leftover.touch()
    for path in (leftover, caches["old"].folder / "entry"):
        os.utime(path, (0, 0))
    sweep(leftover.parent.parent, limit=150)
    assert not caches["deleted"].folder.exists()
    assert not leftover.exists()
    assert (caches["old"].read("entry"), caches["new"].read("entry")) == (None, b"x" * 100)
