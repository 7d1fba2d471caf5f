import json

import numpy as np
import pytest
from click.testing import CliRunner

from jitguard.git.repository import Repository
from jitguard.labels.ranking import Evidence
from jitguard_train import szz
from jitguard_train.studies import agreement, oracle
from tests.repos import Repo


def test_the_oracle_hides_the_message(tmp_path, monkeypatch):
    name = next(name for n in range(9) if oracle.split_of(name := f"a/b{n}") == "test")
    repo = Repo.create(tmp_path / name.replace("/", "+"))
    named = repo.commit({"b.c": "other();\n"})
    writer = repo.commit({"a.c": "read(size + 1);\n"})
    fix = repo.commit({"a.c": "read(size);\n"}, f"Mend\n\nFixes: {named}")
    published = {"r_szz": [named], "b_szz": [named, writer], "pydriller": []}
    (tmp_path / "szz_oracle").mkdir()
    case = {"repo": name, "fix": fix, "inducing": [named]} | published
    (tmp_path / "szz_oracle" / "oracle.jsonl").write_text(json.dumps(case))
    (tmp_path / "manifest").write_text(f"name,commit\n{name},{fix}\n")
    monkeypatch.setattr(oracle, "MANIFEST", tmp_path / "manifest")
    output = CliRunner().invoke(oracle.main, [str(tmp_path), str(tmp_path)]).output
    assert "| jitguard | 0.000 | 0.000 | 0.000 |" in output
    assert "| B-SZZ | 0.500 | 1.000 | 0.667 |" in output


def test_fitted_weights_are_written_as_the_bundled_ones_are(tmp_path, monkeypatch):
    name = next(name for n in range(9) if oracle.split_of(name := f"a/b{n}") == "tuning")
    repo = Repo.create(tmp_path / name.replace("/", "+"))
    writer = repo.commit({"a.c": "read(size + 1);\n"})
    fix = repo.commit({"a.c": "read(size);\n"}, "Mend")
    (tmp_path / "szz_oracle").mkdir()
    case = {"repo": name, "fix": fix, "inducing": [writer]}
    (tmp_path / "szz_oracle" / "oracle.jsonl").write_text(json.dumps(case))
    (tmp_path / "manifest").write_text(f"name,commit\n{name},{fix}\n")
    monkeypatch.setattr(oracle, "MANIFEST", tmp_path / "manifest")
    CliRunner().invoke(szz.main, [str(tmp_path), str(tmp_path), "--out", str(tmp_path)])
    written = json.loads((tmp_path / "weights.json").read_text())
    assert written["fixes"] == 1 and Evidence(**written["weights"]).changed > 0


def test_fitting_finds_the_evidence_that_decides():
    chance = np.random.default_rng(0)
    fixes = [chance.random((3, len(Evidence._fields))) for _ in range(100)]
    undone = Evidence._fields.index("undone")
    weights = szz.fit([(each, each[:, undone] == each[:, undone].max()) for each in fixes])
    assert weights.undone == pytest.approx(max(weights))
    assert weights.undone > 3


def test_agreement_counts_against_the_published_lists(repo, tmp_path):
    clean = repo.commit({"b.c": "one();\ntwo();\n"})
    buggy = repo.commit({"a.c": "read(size + 1);\n"})
    fix = repo.commit({"a.c": "read(size);\n"}, "P-1: Read less")
    (tmp_path / "fixes.csv").write_text(f"project,issue_key,commit_id\nP,P-1,{fix}\n")
    (tmp_path / "labels.csv").write_text(f"project,commit_id,buggy\np,{clean},0\np,{buggy},1\n")
    rows = list(agreement.compare("p", Repository(repo.path), tmp_path))
    ours = rows.index("| listed fixes, inducing | 1.00 | 1.00 | 1.00 |")
    assert rows[ours + 1] == "| as many, by lines added | 0.00 | 0.00 | 0.00 |"
