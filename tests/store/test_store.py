import contextlib
import os
import random
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from jitguard.store.folders import folder_of, prepare, sweep
from jitguard.store.tables import Store
from jitguard.store.version import code_version
from tests.histories import generate

VALUES = {f"key {number} \udcff": (number, "x" * number) for number in range(600)}
LARGE = bytes(range(256)) * 400


@contextlib.contextmanager
def table_of(git_dir, *depends_on):
    with contextlib.closing(Store(git_dir)) as store:
        yield store.table("things", *depends_on)


def fill(git_dir):
    with table_of(git_dir) as table:
        table.put_large("large", LARGE)
        for key, value in VALUES.items():
            table.put(key, value)
    [path] = folder_of(git_dir).glob("*.sqlite")
    return path


def test_a_later_run_finds_what_was_put_under_the_same_name_alone(tmp_path):
    path = fill(tmp_path)
    with table_of(tmp_path) as table, table_of(tmp_path, "a setting") as other:
        assert table.get_many([*VALUES, "absent"]) == VALUES
        assert (table.get("absent"), table.get_large("large")) == (None, LARGE)
        assert (other.get_many(VALUES), other.get_large("large")) == ({}, None)
    assert os.name == "nt" or path.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("seed", range(30))
def test_damage_loses_values_but_changes_none(tmp_path, seed):
    path, rng = fill(tmp_path), random.Random(seed)
    content = bytearray(path.read_bytes())
    page = rng.randrange(3) << 14 if seed % 2 else rng.randrange(len(content) >> 14) << 14
    for _ in range(rng.choice([1, 10, 1000])):
        content[page + rng.choice([rng.randrange(120), -rng.randrange(900)])] = rng.randrange(256)
    path.write_bytes(content[: len(content) // 2] if seed % 10 == 0 else content)
    with table_of(tmp_path) as table:
        assert table.get_many(VALUES).items() <= VALUES.items()
        assert table.get_large("large") in (None, LARGE)
        table.put("new", 1)
        assert table.get("new") == 1


@pytest.mark.parametrize("damage", [(b"SQLite", b"no one"), (b"checksum, v", b"checksum  v")])
def test_a_file_with_a_damaged_header_or_schema_is_replaced(tmp_path, damage):
    path = fill(tmp_path)
    path.write_bytes(path.read_bytes().replace(*damage))
    with table_of(tmp_path) as table:
        assert table.get_many(VALUES) == {}
    fill(tmp_path)
    with table_of(tmp_path) as table:
        assert table.get_many(VALUES) == VALUES


def test_a_run_that_never_lets_go_of_the_file_harms_nothing(tmp_path):
    with contextlib.closing(sqlite3.connect(fill(tmp_path))) as suspended:
        suspended.execute("BEGIN EXCLUSIVE")
        with table_of(tmp_path) as table:
            assert not any(map(table.get, VALUES))  # it would take ten minutes to wait for each
    with table_of(tmp_path) as table:
        assert table.get_many(VALUES) == VALUES


def test_threads_may_share_a_store(tmp_path):
    with table_of(tmp_path) as table, ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda key: table.put(key, VALUES[key]) or table.get(key), VALUES)
        assert list(found) == list(VALUES.values())


def test_the_version_follows_the_code_and_not_its_place(tmp_path):
    for name, code in {"one": "a = 1", "copy": "a = 1", "edited": "a = 2"}.items():
        (tmp_path / name / "inner" / "__pycache__").mkdir(parents=True)
        (tmp_path / name / "inner" / "__pycache__" / "module.pyc").write_text(name)
        (tmp_path / name / "inner" / "module.py").write_text(code)
    one, copy, edited = (code_version(str(tmp_path / name)) for name in ("one", "copy", "edited"))
    assert one == copy != edited


def test_the_version_follows_the_libraries(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    versions = []
    for number, library in enumerate(["requests-2.0", "rich-99.0", "onnxruntime_gpu-9.0"]):
        (tmp_path / f"{library}.dist-info").mkdir()
        (tmp_path / str(number)).mkdir()
        versions.append(code_version(str(tmp_path / str(number))))
    assert versions[0] == versions[1] != versions[2]


def test_rivals_and_an_unwritable_cache_change_no_result(repo, home):
    generate(repo, 1, length=90)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: repo.json("score", "--all"), range(3)))
    shutil.rmtree(home / "cache")
    (home / "cache").write_text("a file where the folder should be")
    assert results == [repo.json("score", "--all")] * 3


def test_sweeping_forgets_deleted_repositories_and_old_versions_then_the_least_used(tmp_path):
    days_unused = {
        "deleted/a.sqlite": 0,
        "busy/a.sqlite": 0,
        "busy/b.sqlite": 2,
        "busy/index-of-an-earlier-release": 9,
        "dormant/a.sqlite": 90,
        "older/a.sqlite": 99,
    }
    files = {}
    for name in days_unused:
        git_dir = (tmp_path / name).parent
        git_dir.mkdir(exist_ok=True)
        files[name] = folder_of(git_dir) / (tmp_path / name).name
        prepare(files[name], git_dir)
        files[name].write_bytes(bytes(100))
    for name, days in days_unused.items():
        os.utime(files[name], (0, time.time() - days * 86_400))
    (tmp_path / "deleted").rmdir()
    sweep(folder_of(tmp_path).parent, limit=350)
    left = [name for name, path in files.items() if path.exists()]
    assert left == ["busy/a.sqlite", "busy/b.sqlite", "dormant/a.sqlite"]
