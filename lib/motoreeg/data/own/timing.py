"""What a recording's clock and sample counter show: its rate, and the places where samples were lost."""

import re

import numpy as np
import pandas as pd


def is_rising(column: pd.Series) -> bool:
    """True of a clock or a counter, even one that wraps round, and of no brain signal."""
    if column.dtype.kind != "f":
        return False
    steps = column.diff().dropna()
    if not (steps > 0).mean() > 0.05:
        return False
    return bool((steps < 0).mean() < 0.02 * (steps > 0).mean() or (steps == 1).mean() > 0.9)


def time_jumps(clock: np.ndarray) -> np.ndarray:
    """The samples that come too long after the one before. A wireless clock ticks in bursts, which are allowed for."""
    steps = np.abs(np.diff(clock))
    usual, long = np.nanpercentile(steps, [50, 99])
    restarts = (np.diff(clock) < 0) & (clock[1:] == clock[0])
    return np.flatnonzero(restarts | (steps > (1.7 * usual if long < 1.4 * usual else 3 * long))) + 1


def counter_jumps(counter: pd.Series) -> np.ndarray:
    """The samples at which a counter skips, other than from its top back to its start."""
    steps = np.diff(counter.to_numpy())
    usual = np.nanmedian(steps)
    if not usual > 0:  # it counts something longer than a sample
        return np.array([], int)
    return np.flatnonzero((steps > usual) | ((steps < 0) & (steps != counter.min() - counter.max()))) + 1


def clock_rate(clock: pd.Series) -> float | None:
    """Samples a second, to the nearest whole number. None for a column that only counts rows."""
    if clock.dtype.kind != "f" or not is_rising(clock):
        return None
    steps = np.delete(np.diff(clock.to_numpy()), time_jumps(clock.to_numpy()) - 1)
    if clock.name == "seconds" or 1e9 < clock.median() < 4e9:  # the second is a count since 1970
        return float(max(1, round(1 / np.nanmean(steps))))
    if np.nanmedian(steps) == 1 and not re.search(r"(?<![a-z])(ms|milli)", str(clock.name).lower()):
        return None
    rates = [ticks / np.nanmean(steps) for ticks in (1, 1e3, 1e6, 1e9)]  # in which unit is it a rate for EEG?
    return next((float(round(rate)) for rate in rates if 20 <= rate < 20_000), None)
