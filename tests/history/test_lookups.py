import numpy as np
import pytest

from jitguard.history.lookups import Groups, Positions


@pytest.mark.parametrize("seed", range(5))
def test_positions_are_the_same_before_and_after_the_sort(seed):
    rng = np.random.default_rng(seed)
    ids = np.unique(rng.integers(0, 2, (1300, 20), np.uint8), axis=0)  # many share their start
    rng.shuffle(ids)
    rows = {row.tobytes(): number for number, row in enumerate(ids)}
    others = [row.tobytes() for row in rng.integers(0, 2, (100, 20), np.uint8)]
    positions = Positions(ids)
    for wanted in rng.permutation(np.array([*rows, *others, b"", bytes(32)], object)):
        assert positions.get(wanted) == rows.get(wanted)


@pytest.mark.parametrize("seed", range(5))
def test_groups_are_the_same_before_and_after_the_sort(seed):
    rng = np.random.default_rng(seed)
    keys, values = rng.integers(0, 60, 300, np.int32), np.arange(300, dtype=np.int32) // 2
    groups = Groups(keys, values, 62)
    for key in rng.permutation(62).tolist():
        assert groups[key].tolist() == values[keys == key].tolist()
