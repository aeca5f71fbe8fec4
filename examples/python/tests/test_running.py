"""Progress, Ctrl-C and the GIL."""

import os
import signal
import threading

import pytest
from conftest import quick, simulated_sales

import bpnn


def test_progress_rises_to_one(X, y):
    shares = []
    quick(bpnn.Regressor, progress=shares.append).fit(X, y)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_bar_is_drawn_only_if_it_is_wanted_or_seen(X, y, capsys):
    quick(bpnn.Regressor).fit(X, y)
    assert capsys.readouterr().err == ""
    quick(bpnn.Regressor, progress=True).fit(X, y)
    assert "#] 100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    "fit",
    [
        lambda X, y, **options: bpnn.Regressor(effort=100, **options).fit(X, y),
        lambda X, y, **options: bpnn.fit_dynamics(X["heat"], y, **options),
    ],
)
def test_ctrl_c_ends_a_long_fit(fit):
    # A background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pressed = []

    def press_once_it_runs(done):  # which it could not do if the fit held the GIL
        if 0 < done < 1 and not pressed:
            pressed.append(done)
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt):
        fit(*simulated_sales(20_000, 1), n_jobs=1, progress=press_once_it_runs)
    for thread in threading.enumerate():
        if thread.name.startswith("bpnn"):
            thread.join(60)  # the whole first fit would take many minutes
            assert not thread.is_alive()
