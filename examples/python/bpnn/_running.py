"""Runs a fit on another thread, so that this one can show progress and hear Ctrl-C."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from bpnn import _core
from bpnn._types import Progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 0.5  # for a stopped fit, which otherwise ends in the background


def watched(work: Callable[[_core.Run], Result], progress: Progress) -> Result:
    run = _core.Run()
    show = progress if callable(progress) else _Bar(run, progress)
    pool = ThreadPoolExecutor(1, "bpnn")
    outcome = pool.submit(work, run)
    try:
        while wait([outcome], _POLL_SECONDS).not_done:
            show(run.done)
    except BaseException:
        run.stop()
        wait([outcome], _PATIENCE_SECONDS)
        raise
    finally:
        pool.shutdown(wait=False)
    result = outcome.result()
    show(1.0)
    return result


class _Bar:
    """Draws on standard error, by default only for a terminal or a notebook."""

    def __init__(self, run: _core.Run, wanted: bool | None) -> None:
        self._run = run
        self._wanted = _is_seen() if wanted is None else wanted

    def __call__(self, done: float) -> None:
        if self._wanted:
            print(self._run.bar(done), end="", file=sys.stderr, flush=True)


def _is_seen() -> bool:
    is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return is_notebook or (sys.stderr is not None and sys.stderr.isatty())
