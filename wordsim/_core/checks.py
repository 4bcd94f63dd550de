"""Argument checks whose errors name the argument."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from wordsim.errors import InputError, listing


def whole(name: str, value: object, low: int = 0, high: int = 2**63 - 1) -> int:
    """Return `value` as an int from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < low:
        raise InputError(f"{name} must be a whole number of at least {low}, not {value!r}")
    within_limit(name, int(value), high)
    return int(value)


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a finite float from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}")
    if float(value) < low:
        raise InputError(f"{name} must be at least {low:g}, not {value!r}")
    if float(value) > high:
        raise InputError(f"{name} must be at most {high:g}, not {value!r}")
    return float(value)


def flag(name: str, value: object) -> bool:
    """Return `value`, which must be True or False."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(name: str, value: object, options: Collection[str]) -> str:
    """Return `value`, which must be one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {listing(map(repr, options), 30)}, not {value!r}")
    return value


def within_limit(what: str, size: int, limit: int) -> None:
    """Refuse a size past one of `wordsim._core.limits`."""
    if size > limit:
        raise InputError(f"{what} is {size:,}, past the limit of {limit:,}")
