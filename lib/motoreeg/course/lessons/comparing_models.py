"""Exercises and quiz of lesson 17, and the pairs of scores that test each claim of the two sources."""

import time
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from matplotlib.figure import Figure
from numpy import ndarray
from scipy import stats

from ... import models, plots
from ...analysis import holm
from ...files import RESULTS
from ...models.msc_t3am import WITHOUT
from ...training import training_step
from .. import Exercise, Mistake, Question


class Claim(NamedTuple):
    points: float  # the gain that the source reports; of a range, its lower end
    better: pd.Series  # accuracy in %, by subject
    worse: pd.Series


def _people(rows: pd.DataFrame) -> pd.Series:
    return 100 * rows.groupby("subject").accuracy.mean()


def read_claims() -> dict[str, Claim]:
    """MSC-T3AM's on the real six-class task with everyone pooled, and MSFT's on new people at 4–40 Hz."""
    ablation = pd.read_csv(RESULTS / "ablation_six-class.csv").query("pooled")
    ours = ablation[ablation.model == "msc-t3am"]

    def variant(without: str = "", distill: str = "labels") -> pd.Series:
        parts = (ours[list(WITHOUT)] == [part != without for part in WITHOUT]).all(axis="columns")
        return _people(ours[parts & (ours.distill == distill)])

    steps, alone = (
        {step: _people(rows) for step, rows in pd.read_csv(RESULTS / f"transfer_{name}.csv").groupby("step")}
        for name in ("build-up", "loso")
    )
    whole, online = variant(), variant(distill="online")
    return {
        "distilled MSC-T3AM beats EEGNet": Claim(2.2, online, _people(ablation[ablation.model == "eegnet"])),
        "spatial attention helps": Claim(2.8, whole, variant("spatial")),
        "filter and temporal attention help": Claim(1.2, whole, variant("filter and temporal")),
        "multi-scale keys help": Claim(1.0, whole, variant("MSC")),
        "online distillation helps": Claim(1.0, online, whole),
        "MSFT with MMD beats EEGNet": Claim(5, alone["+ MMD"], alone["eegnet"]),
        "MSFT beats its own CNN": Claim(3, steps["+ multi-scale"], steps["CNN"]),
    }


def draw_claims(table: pd.DataFrame) -> Figure:
    fig, ax = plots.figure(size=(9.5, 3.8))
    ax.errorbar(table.measured, table.index, xerr=table.margin, fmt="ko", label="measured, with its 95 % interval")
    ax.plot(table.claimed, table.index, "D", color=plots.PALETTE[3], label="claimed")
    for row, verdict in enumerate(table.verdict):
        ax.text(1.02, row, verdict, transform=ax.get_yaxis_transform(), va="center")
    ax.axvline(0, **plots.CUE)
    ax.set(xlabel="gain in accuracy (points)", ylim=(len(table) - 0.5, -0.5))
    fig.legend(loc="outside upper center", ncols=2)
    return plots.stamp(fig, simulated=False, note="shipped tables; 8 people for the first five, 18 for the last two")


def seconds_a_trial(name: str, sfreq: int, batch: int = 16) -> float:
    """The quickest of a few training steps on this computer, for a trial of 64 channels × 4 s."""
    x, y = torch.randn(batch, 64, 4 * sfreq), torch.arange(batch) % 2
    network = models.build(name, 64, 4 * sfreq, 2, sfreq)
    optimizer = torch.optim.AdamW(network.parameters())
    ends = [time.perf_counter()]
    for _ in range(4):
        training_step(network, optimizer, x, y)
        ends.append(time.perf_counter())
    return float(np.diff(ends).min() / batch)


def sign_flip_test(change: ndarray) -> float:
    signs = np.array(list(product([1, -1], repeat=len(change))))
    return float(np.mean(np.abs(signs @ change) >= abs(change.sum())))


def signed_ranks(change: ndarray) -> ndarray:
    change = change[change != 0]
    return np.sign(change) * stats.rankdata(np.abs(change))


def _changes() -> list[tuple]:
    lists = [[2, 4, 1, 3, 5], [-3, 1, -4, -1, 5, -9, -2], [2, -2, 0, 7, 2, -1, 0, 4], [-6, -1, 2]]
    return [(np.array(values, float),) for values in lists]


def _flipped(change: ndarray) -> ndarray:
    return np.array(list(product([1, -1], repeat=len(change)))) @ change


def _p_values() -> list[tuple]:
    return [(np.array(p),) for p in ([0.6, 0.01, 0.7], [0.04, 0.01, 0.03, 0.6], [0.5, 0.002, 0.4, 0.011, 0.01])]


def _scaled(p: ndarray) -> ndarray:
    return p * (len(p) - np.argsort(np.argsort(p)))


EXERCISES = {
    "sign_flip_test": Exercise(
        solution=sign_flip_test,
        cases=_changes,
        hint="`np.array(list(product([1, -1], repeat=n)))` has a row for each pattern of signs. `signs @ change` gives "
        "every pattern's sum, and sums rank as means do.",
        mistakes=[
            Mistake(
                lambda d: np.mean(_flipped(d) >= d.sum()),
                "That asks only whether the first model is better. Either could have won, so compare absolute values.",
            ),
            Mistake(
                lambda d: np.mean(_flipped(d) >= abs(d.sum())),
                "That is one tail of two. Take the absolute value of the flipped means as well.",
            ),
            Mistake(
                lambda d: np.mean(np.abs(_flipped(d)) > abs(d.sum())),
                "Use `>=`. The real signs are one of the patterns, so p is never 0.",
            ),
            Mistake(
                lambda d: (1 + np.sum(np.abs(_flipped(d)) >= abs(d.sum()))) / (1 + 2 ** len(d)),
                "Here there is no 1 to add: the list of all patterns already holds the real one.",
            ),
        ],
    ),
    "signed_ranks": Exercise(
        solution=signed_ranks,
        cases=_changes,
        hint="Drop the zeros first. `stats.rankdata` counts from 1, and gives ties their mean rank.",
        mistakes=[
            Mistake(
                lambda d: np.sign(d[d != 0]) * stats.rankdata(d[d != 0]),
                "Rank the sizes, `np.abs(change)`. A large loss must weigh as much as a large gain.",
            ),
            Mistake(
                lambda d: np.sign(d) * stats.rankdata(np.abs(d)),
                "Drop the zeros before you rank. A person who ties votes for neither model.",
            ),
            Mistake(lambda d: np.abs(signed_ranks(d)), "Give each rank the sign of its difference back."),
        ],
    ),
    "holm": Exercise(
        solution=holm,
        cases=_p_values,
        hint="With `order = np.argsort(p)`, scale `p[order]`, apply `np.maximum.accumulate`, and assign the result to "
        "`corrected[order]`.",
        mistakes=[
            Mistake(
                lambda p: np.minimum(1, p * len(p)),
                "That is Bonferroni's correction, which is valid but stricter. Only the smallest is multiplied by m.",
            ),
            Mistake(
                lambda p: np.minimum(1, _scaled(p)),
                "A larger p has ended up below a smaller one. Take the running maximum along the sorted values.",
            ),
            Mistake(
                lambda p: np.sort(holm(p)),
                "The values are right, but sorted. Put each back in its place, or it goes to another comparison.",
            ),
            Mistake(
                lambda p: np.maximum.accumulate(_scaled(np.sort(p)))[np.argsort(np.argsort(p))],
                "A probability cannot pass 1. Cap the result there.",
            ),
        ],
    ),
}

QUIZ = [
    Question(
        "Two models' 95 % intervals over people overlap almost wholly. Can one still be reliably better?",
        right=(
            "Yes, if it is a little better for nearly everyone.",
            "Those intervals are wide because people differ. Pairing takes that out.",
        ),
        wrong=[
            ("No: overlap means no difference.", "That rule is for separate groups, and too strict even for them."),
            ("Only with more seeds.", "Seeds steady each person's score, and leave the differences between people."),
        ],
    ),
    Question(
        "You have 9 people and 10 seeds. How many differences go into Wilcoxon's test?",
        right=("9.", "Average each person's seeds. The claim is about people, and you met nine."),
        wrong=[
            ("90.", "Ten seeds repeat a person's quirks ten times, and the test would take that for agreement."),
            ("One for each trial.", "A person's trials share a head and a cap. They are not independent either."),
        ],
    ),
    Question(
        "A gain is measured as +1 ± 4 points, with p = 0.6. What do you report?",
        right=("Anything from −3 to +5 fits.", "The study was too small to tell a useful gain from a loss."),
        wrong=[
            (
                "The models are equally good.",
                "A gain of 5 fits as well as a loss of 3. Equality needs a narrow interval.",
            ),
            (
                "There is a 60 % chance of no gain.",
                "p is how often luck gives such data if there is none, not the reverse.",
            ),
        ],
    ),
    Question(
        "A paper reports each model's best test epoch, and calls that fair because all are treated alike. Is it?",
        right=(
            "No: the model whose score jumps about most gains most.",
            "The highest of many noisy scores grows with the noise, and with the number of epochs.",
        ),
        wrong=[
            ("Yes, the bias cancels.", "It would if every model's curve were equally noisy and equally long."),
            ("Yes, since no weight saw the test set.", "Choosing among saved weights by test score is fitting too."),
        ],
    ),
]
