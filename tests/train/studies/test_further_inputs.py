import math

import numpy as np
import pytest
from scipy.special import expit

from jitguard_train.default.examples import read_examples
from jitguard_train.studies.further_inputs import (
    Inputs,
    Sample,
    draw,
    read_inputs,
    regression,
    stacked,
)
from tests.scoring import logic, pipeline_of

POOL = "def take(pool):\n    return {}\n\n\ndef drain(pool):\n    return take(pool) + {}\n"
TEST = "from pool import take\n\n\ndef test_take():\n    assert take([1])\n"


def test_the_inputs_tell_of_tests_callers_and_fixes(repo):
    repo.commit({"pool.py": POOL.format("pool.pop()", 1), "tests/test_pool.py": TEST})
    guarded = "pool.pop() if len(pool) > reserve else None"
    repo.commit({"pool.py": POOL.format(guarded, 1)}, "Fix a crash")
    of_drain = repo.commit({"pool.py": POOL.format(guarded, 2)})
    of_take = repo.commit({"pool.py": POOL.format("pool[0]", 2)})
    inputs = dict(read_inputs(pipeline_of(repo), [of_drain, of_take]))
    drain, take = inputs[of_drain], inputs[of_take]
    assert (drain.unreached, drain.callers, drain.fixes) == (1, 0, 0)
    assert (take.unreached, take.fixes, take.share_of_fix) == (0, math.log1p(1), 1)
    assert take.callers == pytest.approx(math.log1p(1), abs=0.05)


def test_the_drawn_commits_stand_for_all_up_to_the_last_defective_one(repo):
    [plain] = read_examples(pipeline_of(repo), [repo.commit({"a.c": logic(5)})], {})
    history = [
        plain._replace(commit=str(n), code_added=n % 300, defective=n % 50 == 49)
        for n in range(8000)
    ]
    drawn = draw(history)
    clean = [stride for each, stride in drawn if not each.defective]
    assert len(drawn) - len(clean) == 100
    assert len(clean) == pytest.approx(150, rel=0.2)
    assert sum(clean) == pytest.approx(4900, rel=0.2)


def sample_where_callers_matter(seed):
    rng, size = np.random.default_rng(seed), 4000
    logits, inputs = rng.normal(size=size), rng.normal(size=(size, len(Inputs._fields)))
    labels = rng.random(size) < expit(logits + inputs[:, Inputs._fields.index("callers")] - 3)
    strides = np.where(logits > 0, 2, 8)
    drawn = labels | (rng.random(size) < 1 / strides)
    return Sample(*(column[drawn] for column in (labels, logits, logits, inputs, strides)))


def test_an_input_that_matters_is_found_despite_the_uneven_draw():
    samples = [sample_where_callers_matter(seed) for seed in range(3)]
    assert regression(samples, ["callers", "reach"]) == pytest.approx([1, 0, 1, 0], abs=0.15)
    control, useful, useless = (
        stacked(samples, names)[0]["AUC"].value for names in ([], ["callers"], ["reach"])
    )
    assert useful > control + 0.03
    assert useless == pytest.approx(control, abs=0.005)
