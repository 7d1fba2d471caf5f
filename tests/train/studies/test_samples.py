import pytest

from jitguard_train.studies.samples import sample
from tests.repos import Repo


@pytest.mark.parametrize("folder", ["a+b", "a+b/repo"])
def test_a_sample_has_the_committed_files_of_a_kind_and_of_some_size(tmp_path, folder):
    code = "step();\n" * 200
    repo = Repo.create(tmp_path / folder)
    repo.commit({"long.c": code, "short.c": "step();\n", "other.js": code})
    (repo.path / "long.c").write_text("unsaved();\n")
    assert sample(tmp_path, "a/b", (".c",), 5) == [(".c", code.encode())]
