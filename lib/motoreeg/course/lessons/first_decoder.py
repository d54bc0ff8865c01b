"""Exercises and quiz of lesson 04."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray
from scipy.linalg import eigh

from ...analysis import kappa
from .. import Exercise, Mistake, Question


def log_variance(filters: ndarray, covs: ndarray) -> ndarray:
    """The logarithm of wᵀCw for each trial's covariance C and each filter w: (trial, filter)."""
    return np.log(np.sum(filters @ covs * filters, axis=-1))


def csp(covs: ndarray, y: ndarray) -> ndarray:
    """The filters that give class 0 its smallest and its largest share of the variance: (2, channel)."""
    a, b = covs[y == 0].mean(axis=0), covs[y == 1].mean(axis=0)
    _, vectors = eigh(a, a + b)  # a column for each filter, in rising order of share
    return vectors[:, [0, -1]].T


def _covariances(rng: np.random.Generator, trials: int, channels: int) -> ndarray:
    x: ndarray = rng.normal(size=(channels, channels)) @ rng.normal(size=(trials, channels, 30))
    return x @ x.mT / 30


def _filters_and_trials() -> list[tuple]:
    rng = np.random.default_rng(0)
    sizes = [(2, 5, 4), (3, 7, 6), (4, 3, 5)]
    return [(rng.normal(size=(n, channels)), _covariances(rng, trials, channels)) for n, trials, channels in sizes]


def _every_pair(filters: ndarray, covs: ndarray) -> ndarray:
    with np.errstate(invalid="ignore"):  # the covariance of two different filters can be negative
        return np.log(filters @ covs @ filters.T)


def _labelled_trials() -> list[tuple]:
    rng = np.random.default_rng(1)
    sizes = [(10, 4), (15, 6), (21, 3)]
    return [(_covariances(rng, trials, channels), rng.permutation(trials) % 2) for trials, channels in sizes]


def _means(covs: ndarray, y: ndarray) -> tuple[ndarray, ndarray]:
    return covs[y == 0].mean(axis=0), covs[y == 1].mean(axis=0)


def _all_filters(covs: ndarray, y: ndarray) -> ndarray:
    a, b = _means(covs, y)
    return eigh(a, a + b)[1].T


def _ends(matrix: ndarray) -> ndarray:
    return eigh(matrix)[1][:, [0, -1]].T


def _directions(answer: Callable, covs: ndarray, y: ndarray) -> Any:
    """An answer's filters at unit length, in one sign and one order, since none of those three matters."""
    a, b = _means(covs, y)

    def tidy(filters: ndarray) -> ndarray:
        filters = filters / np.linalg.norm(filters, axis=1, keepdims=True) * np.sign(filters[:, :1].real)
        return filters[np.argsort([(w @ a @ w) / (w @ b @ w) for w in filters])]

    result = answer(covs, y)
    if np.shape(result) == (len(a), 2):
        return tidy(np.transpose(result)).T
    return tidy(np.asarray(result)) if np.shape(result) == (2, len(a)) else result


def _tables() -> list[tuple]:
    tables = [[[18, 3], [9, 15]], [[70, 10], [14, 6]], [[12, 5, 3], [2, 20, 8], [1, 4, 5]]]
    return [(np.array(table),) for table in tables]


def _accuracy(counts: ndarray) -> float:
    return np.trace(counts) / counts.sum()


def _above(counts: ndarray, chance: float) -> float:
    return (_accuracy(counts) - chance) / (1 - chance)


_ONE_END = (
    "Both of your filters come from the same end. A share near 0 tells the classes apart as well as a share near 1, "
    "so take the first column and the last."
)
_PCA = (
    "Those are principal components: the loudest and quietest directions, whether or not the classes differ there. "
    "Give `eigh` a second matrix, the sum of the two class means."
)

EXERCISES = {
    "log_variance": Exercise(
        solution=log_variance,
        cases=_filters_and_trials,
        hint="For one filter `w` and one trial's `c`, the variance is `w @ c @ w`. Two nested list comprehensions will "
        "do, with the trials on the outside. Finish with `np.log`.",
        mistakes=[
            Mistake(lambda *case: np.exp(log_variance(*case)), "Those are the variances. Now take their logarithm."),
            Mistake(lambda *case: log_variance(*case).T, "The values are right, but each trial should be a row."),
            Mistake(
                _every_pair,
                "`filters @ covs @ filters.T` pairs every filter with every other. The variances are its diagonal.",
            ),
            Mistake(
                lambda filters, covs: np.log(covs.diagonal(axis1=1, axis2=2) @ (filters**2).T),
                "You used only the diagonal of each covariance. The entries off it are what lets one electrode cancel "
                "another's noise.",
            ),
            Mistake(
                lambda *case: 2 * log_variance(*case),
                "Twice too large: `w @ c @ w` is a variance already, so do not square it.",
            ),
            Mistake(
                lambda *case: log_variance(*case) / np.log(10),
                "That is the logarithm to base 10. It classifies as well, but we use the natural one, `np.log`.",
            ),
        ],
    ),
    "csp": Exercise(
        solution=csp,
        cases=_labelled_trials,
        observe=_directions,
        hint="`covs[y == 0].mean(axis=0)` is one class's mean covariance. `eigh(a, a + b)` returns the shares in "
        "rising order, and a matrix whose columns are their filters. You want two of those columns, as rows.",
        mistakes=[
            Mistake(
                lambda *case: _all_filters(*case).T[[0, -1]],
                "You took rows of the matrix that `eigh` returned. Its eigenvectors are the columns.",
            ),
            Mistake(lambda *case: csp(*case).T, "The filters are right, but they are columns. Transpose."),
            Mistake(lambda *case: _all_filters(*case)[-2:], _ONE_END),
            Mistake(lambda *case: _all_filters(*case)[:2], _ONE_END),
            Mistake(lambda *case: _ends(_means(*case)[0]), _PCA),
            Mistake(lambda *case: _ends(np.add(*_means(*case))), _PCA),
            Mistake(
                lambda *case: _ends(np.subtract(*_means(*case))),
                "You maximised the difference between the variances, which favours whatever is loud. CSP maximises a "
                "ratio: `eigh(a, a + b)`.",
            ),
            Mistake(
                lambda *case: _ends(np.linalg.solve(np.add(*_means(*case)), _means(*case)[0])),
                "`inv(a + b) @ a` is not symmetric, and `eigh` silently reads only half of it. Pass the two matrices "
                "separately: `eigh(a, a + b)`.",
            ),
        ],
    ),
    "kappa": Exercise(
        solution=kappa,
        cases=_tables,
        hint="Divide `counts` by its total. The trace is then the accuracy, the row sums say how often each class was "
        "cued, and the column sums how often it was answered. Chance is the dot product of those two.",
        mistakes=[
            Mistake(_accuracy, "That is the plain accuracy. Subtract what chance would score, and rescale."),
            Mistake(
                lambda counts: _above(counts, 1 / len(counts)),
                "You took chance to be one over the number of classes. With unequal classes it depends on how often "
                "each is cued and answered: use the row and column sums.",
            ),
            Mistake(
                lambda counts: _above(counts, counts.sum(axis=1).max() / counts.sum()),
                "You took chance to be the share of the commonest class. Kappa's guesser has the decoder's own habits, "
                "so the column sums count too.",
            ),
            Mistake(
                lambda counts: _accuracy(counts) - counts.sum(axis=1) @ counts.sum(axis=0) / counts.sum() ** 2,
                "That is the gain over chance. Divide by the largest possible gain, so that perfection gets 1.",
            ),
            Mistake(
                lambda counts: _above(counts, counts.sum(axis=1) @ counts.sum(axis=0) / counts.sum()),
                "Your chance is a number of trials, and your accuracy a share. The product of row and column sums must "
                "be divided by the total twice.",
            ),
        ],
    ),
}

QUIZ = [
    Question(
        "A colleague fits CSP on all 60 trials, cross-validates LDA on the features, and gets 97 %. What do you know?",
        right=(
            "Almost nothing about how it will do on new trials.",
            "The filters were chosen with the test trials' labels. Noise scores as well that way.",
        ),
        wrong=[
            (
                "The score is sound, since LDA never saw its test trials.",
                "CSP saw them, labels and all, and CSP has far more weights to memorise them with.",
            ),
            (
                "The true score is a few points lower.",
                "It may be, or it may be 50 %. The leak has no fixed size that you could subtract.",
            ),
            ("More folds would settle it.", "Every fold would use the same filters, and inherit the same leak."),
        ],
    ),
    Question(
        "A CSP filter puts a large weight on an electrode at the back of the head. What follows?",
        right=(
            "That electrode is useful in the sum, perhaps only to cancel noise.",
            "To see where the filter's output shows on the scalp, plot its pattern.",
        ),
        wrong=[
            (
                "The rhythm comes from the back of the head.",
                "In the two-electrode cloud, electrode 2 held no rhythm, yet weighed as much as electrode 1.",
            ),
            ("The filter has overfitted.", "It may have, but a perfect filter would weight noisy electrodes too."),
        ],
    ),
    Question(
        "You try 20 bands on the same 45 trials. The best scores 64 %, just past the luck limit. Is it real?",
        right=(
            "You cannot tell without scoring that band on new trials.",
            "The limit is for one attempt. Among twenty, it is no surprise when one gets past it by luck.",
        ),
        wrong=[
            ("Yes: it passed the limit.", "Guessing passes it up to one time in twenty, and you had twenty tries."),
            (
                "Yes, provided each band was cross-validated by run.",
                "That protects each score. Picking the largest is one more fitting step, and it saw the test trials.",
            ),
        ],
    ),
    Question(
        "A headset must work out of the box, with no calibration. Which split estimates its accuracy?",
        right=(
            "Hold out whole people.",
            "The test trials should be new in the same way as the trials that the product will meet.",
        ),
        wrong=[
            (
                "Hold out whole runs of each person.",
                "That is the accuracy after each buyer has recorded labelled runs.",
            ),
            (
                "Pool everyone, and hold out a random fifth of the trials.",
                "Each test trial then has dozens of training trials from the same head. No buyer will.",
            ),
        ],
    ),
]
