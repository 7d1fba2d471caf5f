import numpy as np
import pytest

from jitguard_train.tcn.dataset import Place, Revisions
from jitguard_train.tcn.retrain import proven_languages


@pytest.mark.parametrize(("sign", "expected"), [(1, ["java", "python"]), (-1, ["java"])])
def test_python_gets_a_probability_only_where_the_network_beats_the_lines_added(sign, expected):
    rows = np.arange(40)
    places = (Place(language, "", "", 1, 1) for language in ["java"] * 20 + ["python"] * 20)
    revisions = Revisions(
        **dict.fromkeys(["history", "present", "time", "lines_added", "faulty", "family"], rows),
        fixed_at=np.where(rows % 2, 1, np.inf),
        place=np.fromiter(places, object),
    )
    assert proven_languages(lambda some: sign * some.inducing, revisions, revisions) == expected
