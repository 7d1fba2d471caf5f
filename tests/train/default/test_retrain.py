import json

from jitguard_train.adoption import FOLDER, PREVIOUS, make_room
from tests.train.default.projects import haunted_history


def test_a_better_model_is_adopted_and_shared_and_no_better_one_is_not(repo, tmp_path):
    haunted_history(repo)
    repo.write({".jitguard.toml": '# ours\nshow-at = "high"  # quiet\n'})
    before = repo.json("score", "HEAD~")
    document = repo.json("retrain")
    aucs = {name: figures["auc"] for name, figures in document["comparison"].items()}
    assert document["adopted"]
    assert aucs["new"] > max(aucs["old"], aucs["lines_added"])
    assert document["trained"]["until"] <= document["compared"]["from"]
    settings = (repo.path / ".jitguard.toml").read_text()
    assert settings == '# ours\nshow-at = "high"  # quiet\nmodel = ".jitguard/model"\n'

    scored = repo.git("rev-parse", "HEAD~")
    after = repo.json("score", scored)["changes"][0]["probability"]
    assert after != before["changes"][0]["probability"]
    repo.commit({})
    teammate = repo.clone(tmp_path / "teammate")
    assert teammate.json("score", scored)["changes"][0]["probability"] == after
    assert repo.json("backtest")["trained_on"]["commits"] == document["trained"]["commits"]

    again = repo.jitguard("retrain")  # the same seed gives the same model, which is no better
    assert "Sort by lines added" in again.stdout
    assert "nothing was written" in again.stderr
    assert repo.git("status", "--porcelain") == ""


def test_the_model_that_an_adoption_replaces_is_kept(repo):
    haunted_history(repo)
    earlier = {"format": 1, "kind": "hunks", "inputs": []}
    repo.write(
        {".jitguard/model/model.json": json.dumps(earlier), ".jitguard/model/model.onnx": "x"}
    )
    assert 'to go back: model = "default"' in repo.jitguard("retrain").stderr
    assert (repo.path / ".jitguard/previous/model.onnx").read_text() == "x"


def test_too_few_fixes_change_nothing(repo):
    haunted_history(repo, commits=12)
    result = repo.jitguard("retrain")
    assert result.returncode == 2
    assert "too few fixes (4; it takes 20)" in result.stderr
    assert repo.git("status", "--porcelain") == ""


def test_an_option_of_another_mode_is_refused(repo):
    result = repo.jitguard("retrain", "--protocol", "time")
    assert (result.returncode, "--protocol has no meaning" in result.stderr) == (2, True)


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
