import json

import numpy as np
import pytest

from jitguard.commands.retrain import default as command
from jitguard.errors import JitguardError
from jitguard.files import Folder
from jitguard.model.folder import load_model
from jitguard.settings import Settings
from jitguard_train import adoption
from jitguard_train.adoption import FOLDER, PREVIOUS, make_room
from jitguard_train.default import retrain
from jitguard_train.default.saving import network_of
from tests.train.default.projects import haunted_history


def test_a_better_model_is_adopted_and_shared_and_no_better_one_is_not(repo, tmp_path):
    haunted_history(repo)
    repo.write({".jitguard.toml": '# ours\nshow-at = "high"  # quiet\n'})
    before = repo.json("score", "HEAD~")
    document = repo.json("retrain")
    aucs = {name: figures["auc"] for name, figures in document["comparison"].items()}
    assert document["adopted"]
    assert aucs["new"] > max(aucs["old"], aucs["lines_added"])
    assert document["lead"]["value"] == pytest.approx(aucs["new"] - aucs["old"])
    assert document["lead"]["interval"][0] > 0
    assert document["trained"]["until"] <= document["compared"]["from"]
    settings = (repo.path / ".jitguard.toml").read_text()
    assert settings == '# ours\nshow-at = "high"  # quiet\nmodel = ".jitguard/model"\n'

    assert network_of(load_model(FOLDER, Folder(repo.path))).members == 5

    scored = repo.git("rev-parse", "HEAD~")
    after = repo.json("score", scored)["changes"][0]["probability"]
    assert after != before["changes"][0]["probability"]
    repo.commit({})
    teammate = repo.clone(tmp_path / "teammate")
    assert teammate.json("score", scored)["changes"][0]["probability"] == after
    assert repo.json("backtest")["trained_on"]["commits"] == document["trained"]["commits"]

    again = repo.jitguard("retrain")  # the same seed gives the same model, which is no better
    assert "Sort by lines added" in again.stdout
    assert "That is within noise." in " ".join(again.stdout.split())
    assert "nothing was written" in again.stderr
    assert repo.git("status", "--porcelain") == ""


def test_a_lead_within_noise_is_not_adopted(repo, monkeypatch, capsys):
    def nearly_perfect(_, examples):
        scores = np.array([float(example.blamed) for example in examples])
        scores[np.flatnonzero(scores)[:2]] = 0
        return scores

    haunted_history(repo)
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(retrain, "fit", lambda *_: None)
    monkeypatch.setattr(retrain, "scores_of", nearly_perfect)
    monkeypatch.setattr(
        retrain, "probabilities", lambda _, each: np.array([e.blamed for e in each])
    )
    command.run((), 0, None, "json")
    document = json.loads(capsys.readouterr().out)
    assert document["lead"]["interval"][0] < 0 < document["lead"]["value"]
    assert not document["better"] and not document["adopted"]
    assert repo.git("status", "--porcelain") == ""


def test_a_broken_model_in_use_is_replaced_and_kept_with_any_seed(repo):
    haunted_history(repo)
    repo.write({f"{FOLDER}/model.json": "<<<<<<< HEAD", f"{FOLDER}/model.onnx": "x"})
    repo.write({"config/ours.toml": f'model = "./{FOLDER}"\n'})
    (repo.path / ".jitguard.toml").symlink_to("config/ours.toml")
    result = repo.jitguard("retrain", "--seed", str(10**30), "--format", "json")
    assert json.loads(result.stdout)["old_model"] == "default"
    assert "compared with the default model" in result.stderr
    assert f"git add {FOLDER} config/ours.toml" in result.stderr
    assert 'to go back: model = "default"' in result.stderr
    assert all(line.startswith("jitguard: ") for line in result.stderr.splitlines())
    assert (repo.path / PREVIOUS / "model.onnx").read_text() == "x"
    assert (repo.path / ".jitguard.toml").is_symlink()
    assert repo.json("score", "HEAD")["model"] == FOLDER


def test_settings_outside_the_repository_are_left_alone(repo, tmp_path):
    haunted_history(repo)
    (tmp_path / "shared.toml").write_text("# shared\n")
    (repo.path / ".jitguard.toml").symlink_to(tmp_path / "shared.toml")
    result = repo.jitguard("retrain", "--format", "json")
    assert not json.loads(result.stdout)["adopted"]
    assert f'to use the model: model = "{FOLDER}"' in result.stderr
    assert (repo.path / ".jitguard.toml").is_symlink()
    assert (tmp_path / "shared.toml").read_text() == "# shared\n"
    assert load_model(FOLDER, Folder(repo.path)).kind == "hunks"


@pytest.mark.parametrize("target", [".git/HEAD", "missing.toml", ".jitguard.toml", "."])
def test_settings_are_written_through_no_link_but_to_a_file_of_the_work_tree(repo, target):
    (repo.path / ".jitguard.toml").symlink_to(target)
    assert adoption.settings_file(repo.path) is None


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_the_settings_keep_their_permissions(tmp_path, mode):
    path = tmp_path / "settings.toml"
    path.touch()
    path.chmod(mode)
    adoption.name_in_settings(path, "model", "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ('model = "new"\n', mode)


def test_an_adoption_does_not_replace_the_class_model_in_use(tmp_path):
    with pytest.raises(JitguardError, match="class model"):
        adoption.check_room(tmp_path, Settings(class_model=FOLDER))


def test_too_few_fixes_change_nothing(repo):
    haunted_history(repo, commits=12)
    result = repo.jitguard("retrain")
    assert result.returncode == 2
    assert "too few fixes (4; it takes 20)" in result.stderr
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ("--protocol time", "--protocol has no meaning without --kamei"),
        ("--classes --html a", "--html has no meaning with --classes"),
        ("--kamei a --classes", "--classes has no meaning with --kamei"),
        ("--kamei a --fixes b", "--fixes has no meaning with --kamei"),
    ],
)
def test_an_option_of_another_mode_is_refused(repo, options, refusal):
    result = repo.jitguard("retrain", *options.split())
    assert (result.returncode, result.stderr) == (2, f"jitguard: {refusal}\n")


def test_a_model_in_use_is_neither_replaced_nor_overwritten_by_a_backup(repo):
    for folder in (FOLDER, PREVIOUS):
        facts = '{"format": 1, "kind": "hunks", "inputs": []}'
        repo.write({f"{folder}/model.json": facts, f"{folder}/model.onnx": folder})
    repo.commit({".jitguard.toml": f'model = "{PREVIOUS}"'})
    assert "is in use" in repo.jitguard("retrain", "--out", PREVIOUS).stderr
    assert make_room(repo.path, PREVIOUS) == PREVIOUS
    assert repo.git("status", "--porcelain") == ""
    assert make_room(repo.path, FOLDER) == PREVIOUS
    assert (repo.path / PREVIOUS / "model.onnx").read_text() == FOLDER
