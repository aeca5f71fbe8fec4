import copy
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bpnn

QUICK = {"output_lags": 1, "input_lags": 1, "dead_times": 1, "n_jobs": 1}


def oven(seed):
    draw = np.random.default_rng(seed)
    power = np.repeat(draw.random(30), 8)
    heat = [20.0]
    for u in power[:-1]:
        heat.append(heat[-1] + 0.1 * (20 + 80 * u * u - heat[-1]))
    return power, heat + draw.normal(0, 0.2, len(heat))


@pytest.fixture(scope="module")
def system():
    power, heat = oven(1)
    return bpnn.fit_dynamics(pd.DataFrame({"power": power}), pd.Series(heat), **QUICK)[0]


def test_free_run_follows_another_log(system):
    power, heat = oven(2)
    run = system.simulate(power, heat[: system.lags])
    assert run.shape == heat.shape
    assert np.std(run - heat) < 0.05 * np.std(heat)
    lower, upper = system.interval(power, heat[: system.lags])
    assert ((lower <= run) & (run <= upper)).all()


def test_state_steps_as_it_simulates(system):
    state = system.start(0.0, 20.0)
    plan = [0.5, 0.6, 0.7]
    coming = state.simulate(plan)
    assert (state.interval(plan)[0] < coming).all()
    assert state.jacobian(plan)[2, 0, 0, 0] > 0
    np.testing.assert_allclose([state.step(u) for u in plan], coming)
    before = copy.copy(state)
    state.correct(coming[-1] + 5)
    assert (state.simulate(plan) > before.simulate(plan)).all()


def test_files_and_pickles(system):
    system.save("oven.json")
    expected = system.simulate([0.5] * 9, [20] * system.lags)
    for again in (bpnn.load("oven.json"), pickle.loads(pickle.dumps(system))):
        np.testing.assert_array_equal(again.simulate([0.5] * 9, [20] * system.lags), expected)
    system.export_c("oven.h", name="oven")
    assert "oven_step" in Path("oven.h").read_text()


def test_several_records_and_no_inputs():
    _, summary = bpnn.fit_dynamics(records=[oven(1), oven(2)], **QUICK)
    assert summary.free_run < summary.linear_free_run
    wave = np.sin(np.arange(200) / 3)
    system, _ = bpnn.fit_dynamics(None, wave, output_lags=2, n_jobs=1)
    run = system.simulate(np.empty((20, 0)), wave[: system.lags])
    np.testing.assert_allclose(run, wave[:20], atol=0.05)


def test_a_missing_input_is_a_value_error():
    power, heat = oven(1)
    power[5] = np.nan
    with pytest.raises(ValueError, match="U"):
        bpnn.fit_dynamics(power, heat)
