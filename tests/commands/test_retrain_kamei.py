import base64
import json
import re
import shlex
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from jitguard.backtest import measures
from jitguard.commands.retrain import retrain
from jitguard.errors import JitguardError
from jitguard.files import Folder
from jitguard.model.folder import load_model
from jitguard_train import model_folder
from jitguard_train.kamei.data import read_projects
from tests.kamei_data import rows, text, write_csv, write_zip
from tests.repos import jitguard, run


@pytest.fixture
def csv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_csv(tmp_path / "jdt.csv", rows())


def invoke(*args):
    """In this process, which has PyTorch loaded already."""
    result = CliRunner().invoke(retrain, ["--kamei", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_model_lands_at_the_root_with_advice_that_works(repo, csv, monkeypatch):
    repo.commit({"src/a.py": "a = 1\n"})
    monkeypatch.chdir(repo.path / "src")
    result = invoke(csv)
    assert re.search(r"NNR +0\.\d{3} +0\.727 +0\.\d{3} +0\.858 ", result.stdout)
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert not (repo.path / ".jitguard.toml").exists()
    assert "worse than the default" in result.stderr and ".jitguard.toml" not in result.stderr
    advice = shlex.split(re.search(r"jitguard (backtest .*)", result.stderr)[1])
    scored = jitguard(*advice, "--format", "json", cwd=repo.path / "src")
    assert json.loads(scored.stdout)["model"].endswith(".jitguard/kamei"), scored.stderr

    model = load_model(".jitguard/kamei", Folder(repo.path))
    (project,) = read_projects([csv])
    probability = model.network.run(metrics=project.metrics)["probability"]
    assert measures.auc(project.bugs, probability) > 0.8
    assert np.median(model.facts["reference"]) == pytest.approx(np.median(probability), abs=0.01)
    assert model.facts["fix_mean"] == pytest.approx(project.metrics[:, 4].mean(), abs=1e-5)


def test_the_same_seed_gives_the_same_json_and_model(csv, tmp_path):
    folder = tmp_path / ".jitguard" / "kamei"
    first, model = invoke(csv, "--format", "json").stdout, content(folder)
    assert invoke(csv, "--format", "json").stdout == first
    assert content(folder) == model
    assert str(tmp_path).encode() not in b"".join(model.values())
    document = json.loads(first)
    assert document["schema"] == 1
    assert document["validation"]["jdt"]["nnr"].keys() >= {"recall", "popt", "opened", "auc"}


def test_the_page_holds_its_plots_and_names_stay_text(csv, tmp_path):
    archive = write_zip(tmp_path / "more.zip", {"<script>[b]\x1b$_$.csv": text(rows(1))})
    result = invoke(csv, "--kamei", archive, "--protocol", "time", "--html", "pages/v.html")
    assert "<script>[b]\\x1b$_$" in result.stdout
    page = (tmp_path / "pages" / "v.html").read_text()
    assert "&lt;script&gt;[b]\\x1b$_$" in page
    assert "<script" not in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert [source.partition(",")[0] for source in sources] == ["data:image/svg+xml;base64"] * 2
    assert b"Popt" in base64.b64decode(sources[0].partition(",")[2])


def test_an_interrupted_run_leaves_the_earlier_model_whole(csv, tmp_path, monkeypatch):
    assert "--model ./kamei" in invoke(csv, "--out", "kamei").stderr
    before = content(tmp_path / "kamei")

    def interrupt(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr(model_folder, "take_place", interrupt)
    result = CliRunner().invoke(retrain, ["--kamei", str(csv), "--out", "kamei", "--seed", "1"])
    assert "Aborted" in result.output
    assert content(tmp_path / "kamei") == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["jdt.csv", "kamei"]


@pytest.mark.parametrize(
    ("option", "message"), [("--out", "not a model"), ("--html", "plain file")]
)
def test_a_wrong_destination_is_refused_and_nothing_written(csv, tmp_path, option, message):
    write_csv(tmp_path / "mine" / "notes.txt", [["mine"]])
    with pytest.raises(JitguardError, match=message):
        invoke(csv, option, "mine")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["jdt.csv", "mine", "notes.txt"]


def test_a_wrong_archive_is_one_line(tmp_path):
    (tmp_path / "jit.zip").write_text("<html>Not found</html>")
    result = jitguard("retrain", "--kamei", "jit.zip", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "jitguard: cannot unpack jit.zip: File is not a zip file\n"


@pytest.mark.parametrize("absent", ["torch", "sklearn"])
def test_without_the_extra_the_install_line_is_printed(csv, tmp_path, absent):
    code = f"import sys; sys.modules['{absent}'] = None; import jitguard.__main__ as m; m.main()"
    result = run([sys.executable, "-c", code, "retrain", "--kamei", csv], tmp_path)
    assert result.returncode == 2
    assert re.fullmatch(r"jitguard: .* install .*jitguard\[train\].*\n", result.stderr)
