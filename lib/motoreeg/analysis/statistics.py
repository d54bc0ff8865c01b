"""Is a difference between two decoders more than the luck of who was recorded?"""

from typing import NamedTuple

import pandas as pd
from scipy import stats

from ..errors import MotoreegError


class Difference(NamedTuple):
    mean: float
    margin: float  # half the width of its 95 % t interval
    p: float  # of Wilcoxon's signed-rank test, two-sided

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ± {self.margin:.1f}".replace("-", "−")


def paired(first: pd.Series, second: pd.Series) -> Difference:
    """`first` minus `second`, person by person. Each is indexed by subject, with a person's seeds already averaged."""
    change = (first - second).round(10)  # equal scores must tie, whatever the order in which they were added up
    if len(change) < 2 or change.isna().any() or not change.index.is_unique:
        raise MotoreegError("A paired comparison needs one score from each side for the same people, two or more.")
    p = stats.wilcoxon(change).pvalue if change.any() else 1.0
    return Difference(float(change.mean()), float(stats.t.ppf(0.975, len(change) - 1) * change.sem()), float(p))
