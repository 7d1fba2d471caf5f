"""What only trims a hook's advice must not cost its verdict."""

from jitguard.hooks import advise
from jitguard.settings import Options
from tests.findings.shop import FIXED, GUARD, with_fix


def test_a_failure_to_leave_out_own_fixes_keeps_the_gate(repo, monkeypatch, capsys):
    def fail(*_):
        raise OSError("no refs")

    with_fix(repo, others={".jitguard.toml": 'watch = "shop.py"\nfail-on = "watched-path"\n'})
    repo.stage({"shop.py": FIXED.replace(GUARD, "    validate_destination(parcel)\n")})
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(advise, "TIME_LIMIT", 120)
    monkeypatch.setattr(advise, "own_and_unmerged", fail)
    assert advise.advise("pre-commit", Options()) == 1
    assert "after the verdict" in capsys.readouterr().err
