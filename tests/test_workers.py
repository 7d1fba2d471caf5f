import itertools
import os
from functools import partial
from pathlib import Path

import pytest

from jitguard.workers import WorkerStoppedError, in_worker, in_workers


def test_results_come_in_order():
    with in_worker(range, 5000) as results:
        assert list(results) == list(range(5000))


def test_the_results_of_several_come_in_the_order_of_the_items():
    assert list(in_workers(partial(map, str), range(11), run=3, processes=2)) == [
        str(number) for number in range(11)
    ]


def test_an_error_is_raised_after_the_results_before_it():
    with in_worker(map, int, ["1", "x"]) as results:
        assert next(results) == 1
        with pytest.raises(ValueError, match="invalid literal"):
            next(results)


def test_a_worker_that_dies_is_not_taken_for_finished():
    with in_worker(os._exit, 7) as results, pytest.raises(WorkerStoppedError, match="status 7"):
        list(results)


def test_leaving_ends_an_endless_job():
    with in_worker(itertools.count) as results:
        assert next(results) == 0


def test_no_module_comes_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    with in_worker(range, 2) as results:
        assert list(results) == [0, 1]
    assert not Path("ran").exists()


def test_what_python_or_the_job_prints_is_no_result(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Hello', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with in_worker(map, os.write, [1], [b"noise"]) as results:
        assert list(results) == [5]
