import errno
import os
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

from jitguard.errors import JitguardError
from jitguard.model import load_model
from jitguard_train import export

FACTS = {"kind": "test", "inputs": ["a", "b"]}
ROWS = {"rows": np.arange(6.0).reshape(3, 2)}


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return torch.nn.Linear(2, 1)


@pytest.fixture(scope="module")
def graph(network):
    return export.to_onnx(network, ROWS, ["out"], {"rows": {0: "n"}, "out": {0: "n"}})


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_graph_is_pinned_and_names_no_local_path(graph):
    model = onnx.load_from_string(graph)
    assert (model.ir_version, model.opset_import[0].version) == (8, 17)
    assert b".py" not in graph


def test_the_check_passes_the_network_at_any_length_and_no_other(network, graph):
    assert export.check_export(network, graph, [ROWS, {"rows": np.ones((7, 2))}]) < 1e-6
    with pytest.raises(JitguardError, match="differs from the trained network"):
        export.check_export(torch.nn.Linear(2, 1), graph, [ROWS])


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_model_replaces_a_model_and_keeps_other_files(tmp_path, graph, can_exchange, monkeypatch):
    if not can_exchange:
        monkeypatch.setattr(export, "_exchange", lambda *folders: False)
    folder = tmp_path / "deep" / "model"
    export.write_model(folder, b"old", FACTS, "old")
    (folder / "notes.txt").write_text("mine")
    export.write_model(folder, graph, FACTS, "new")
    assert load_model(str(folder)).graph == graph
    assert (folder / "notes.txt").read_text() == "mine"
    assert list(folder.parent.iterdir()) == [folder]


def test_a_full_disk_leaves_the_earlier_model(tmp_path, monkeypatch):
    folder = tmp_path / "model"
    export.write_model(folder, b"old", FACTS, "old")
    before = content(folder)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        export.write_model(folder, b"new", FACTS, "new")
    assert content(folder) == before
    assert list(tmp_path.iterdir()) == [folder]


def test_an_interruption_between_two_renames_brings_the_earlier_model_back(tmp_path, monkeypatch):
    folder = tmp_path / "model"
    export.write_model(folder, b"old", FACTS, "old")
    before, rename = content(folder), Path.rename

    def interrupted(source, target):
        if source.suffix == ".unfinished":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(export, "_exchange", lambda *folders: False)
    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        export.write_model(folder, b"new", FACTS, "new")
    assert content(folder) == before


def test_the_draft_of_a_killed_run_is_cleared_away_and_a_running_one_is_not(tmp_path):
    killed, running = (tmp_path / f".model.{name}.unfinished" for name in ("0a", "0b"))
    killed.mkdir()
    running.mkdir()
    os.utime(killed, (0, 0))
    export.write_model(tmp_path / "model", b"new", FACTS, "new")
    assert sorted(tmp_path.iterdir()) == [running, tmp_path / "model"]


@pytest.mark.parametrize("name", ["README.md", "model.json"])
def test_a_folder_of_other_things_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(JitguardError, match="not a model"):
        export.write_model(tmp_path, b"new", FACTS, "new")
    assert content(tmp_path) == {name: b"{}"}


def test_a_file_and_the_current_folder_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(JitguardError, match="current folder"):
        export.check_destination(Path())
    Path("file").touch()
    with pytest.raises(JitguardError, match="not a folder"):
        export.check_destination(Path("file/model"))


def test_a_link_in_the_repository_is_not_followed(tmp_path):
    root, outside = tmp_path / "repo", tmp_path / "outside"
    root.mkdir()
    outside.mkdir()
    (root / ".jitguard").symlink_to(outside)
    with pytest.raises(JitguardError, match="symbolic link"):
        export.write_model(root / ".jitguard" / "model", b"new", FACTS, "new", root)
    assert not list(outside.iterdir())


def test_a_link_inside_a_model_is_replaced_and_its_target_kept(tmp_path):
    folder, target = tmp_path / "model", tmp_path / "target"
    target.write_text("mine")
    export.write_model(folder, b"old", FACTS, "old")
    (folder / "README.md").unlink()
    (folder / "README.md").symlink_to(target)
    export.write_model(folder, b"new", FACTS, "new", tmp_path)
    assert (target.read_text(), (folder / "README.md").read_text()) == ("mine", "new")
