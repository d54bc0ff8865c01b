"""Accuracy and kappa, and how far to trust them."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from jaxtyping import Float
from numpy import ndarray
from scipy import stats

from ..errors import MotoreegError


@dataclass(frozen=True, repr=False)
class Score:
    """Shares run from 0 to 1."""

    accuracy: float
    low: float  # the ends of the accuracy's 95 % interval
    high: float
    chance: float  # what always naming the commonest class would score
    kappa: float
    n_trials: int
    n_subjects: int
    simulated: bool
    used_target: bool

    def __repr__(self) -> str:
        return (
            f"accuracy {100 * self.accuracy:.1f} % (95 % interval {100 * self.low:.1f}–{100 * self.high:.1f}), "
            f"chance {100 * self.chance:.1f} %, kappa {self.kappa:.2f}; "
            f"{self.n_trials} {'simulated' if self.simulated else 'real'} trials of {self.n_subjects} "
            f"subject{'s' * (self.n_subjects > 1)}" + ", after adapting to them" * self.used_target
        )


def score(predictions: pd.DataFrame) -> Score:
    """Score one decoder's table of predictions.

    One person's trials rise and fall together, so with several people the interval is a t interval over people. It is
    never narrower than the interval for that many independent trials. Where one person's runs each hold a single
    class, the runs are counted and not the trials.
    """
    if predictions.empty:
        raise MotoreegError("The table of predictions is empty, so there is nothing to score.")
    if predictions.duplicated(["subject", "run", "trial"]).any():
        raise MotoreegError(
            "The table holds some trials more than once, which would make the interval too narrow. "
            'Score each model and seed on its own: scores_by(predictions, ["model", "seed"]).'
        )
    right = predictions.label == predictions.predicted
    accuracy, n = float(right.mean()), len(right)
    low, high = binomial_interval(int(right.sum()), n)
    excess = (right - accuracy).groupby(predictions.subject).sum()  # right answers above each person's share
    if (people := len(excess)) > 1:
        margin = stats.t.ppf(0.975, people - 1) * np.sqrt(people / (people - 1) * np.sum(excess**2)) / n
        low, high = max(0, min(low, accuracy - margin)), min(1, max(high, accuracy + margin))
    elif predictions.label.nunique() > 1 and (by_run := predictions.groupby("run").label.nunique()).max() == 1:
        fewer = binomial_interval(round(accuracy * len(by_run)), len(by_run))
        low, high = min(low, fewer[0]), max(high, fewer[1])
    counts = confusion(predictions).to_numpy()
    return Score(
        accuracy=accuracy,
        low=float(low),
        high=float(high),
        chance=float(counts.sum(axis=1).max() / n),
        kappa=kappa(counts) if counts.max() < n or accuracy == 0 else float("nan"),  # one class alone has no kappa
        n_trials=n,
        n_subjects=people,
        simulated=bool(predictions.simulated.any()),
        used_target=bool(predictions.used_target.any()),
    )


def scores_by(predictions: pd.DataFrame, by: str | list[str] = "subject") -> pd.DataFrame:
    """A row of scores for each subject, or for each value of other columns."""
    scores = {key: asdict(score(rows)) for key, rows in predictions.groupby(by)}
    return pd.DataFrame(scores.values(), pd.Index(list(scores))).rename_axis(by)


def confusion(predictions: pd.DataFrame) -> pd.DataFrame:
    """Counts of trials, with the true class down the rows and the predicted class across."""
    order = [column.removeprefix("p_") for column in predictions if column.startswith("p_")]
    classes = list(dict.fromkeys([*order, *predictions.label.astype(str), *predictions.predicted.astype(str)]))
    counts = pd.crosstab(predictions.label.astype(str).to_numpy(), predictions.predicted.astype(str).to_numpy())
    return counts.reindex(index=classes, columns=classes, fill_value=0).rename_axis(index="label", columns="predicted")


def kappa(counts: Float[ndarray, "label predicted"]) -> float:
    """Cohen's kappa of a confusion matrix: 0 when no better than guessing with the same habits, 1 when perfect."""
    shares = counts / counts.sum()
    observed = np.trace(shares)
    expected = shares.sum(axis=1) @ shares.sum(axis=0)
    return float((observed - expected) / (1 - expected))


def binomial_interval(n_right: int, n_trials: int) -> tuple[float, float]:
    """Wilson's 95 % interval for the accuracy behind a count of independent trials."""
    low, high = stats.binomtest(n_right, n_trials).proportion_ci(method="wilson")
    return float(low), float(high)


def luck_limit(n_trials: int, chance: float = 0.5) -> float:
    """The accuracy that guessing exceeds at most one time in twenty."""
    return stats.binom.ppf(0.95, n_trials, chance) / n_trials
