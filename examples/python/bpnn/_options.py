"""Fills the library's options, which then checks their values."""

from enum import Enum
from numbers import Integral
from os import cpu_count
from typing import TypeVar

import numpy as np
from sklearn.utils import check_random_state

from bpnn._types import RandomState

Options = TypeVar("Options")
Choice = TypeVar("Choice", bound=Enum)


def filled(options: Options, **fields: object) -> Options:
    """A field that is None keeps the library's default."""
    for name, value in fields.items():
        try:
            if value is not None:
                setattr(options, name, value.item() if isinstance(value, np.generic) else value)
        except TypeError:
            raise ValueError(f"bpnn: {name}: cannot be {value!r}") from None
    return options


def chosen(choices: type[Choice], option: str, name: str) -> Choice:
    name = str(name).replace("-", "_")  # the library's messages spell them as fit_table does
    if name not in choices.__members__:
        raise ValueError(
            f"bpnn: {option}: expected one of {list(choices.__members__)}, got {name!r}"
        )
    return choices[name]


def seed_of(random_state: RandomState) -> int:
    """A number is the library's own seed, so that C++ gets the same model from it."""
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def threads_of(n_jobs: int | None) -> int:
    """None and -1 are every core, which the library calls 0, and -2 is all but one."""
    if n_jobs is None or n_jobs == -1:
        return 0
    return n_jobs if n_jobs >= 0 else max(1, (cpu_count() or 1) + 1 + n_jobs)
