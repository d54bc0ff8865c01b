"""Exercises and quiz of lesson 00, and the plumbing of its replay."""

import mne
import numpy as np
from numpy import ndarray

from ...data import Trials
from ...data.epoching import Recording, make_trials
from ...training import Decoder
from .. import Exercise, Mistake, Question


def belief_along(decoder: Decoder, raw: mne.io.BaseRaw, subject: int, seconds: float) -> tuple[ndarray, ndarray]:
    """Four times a second, a decoder's probability of "right" for the stretch of EEG that has just ended."""
    layout = decoder.layout_
    moments = np.arange(layout.window[1], seconds, 0.25)
    marked = raw.copy().set_annotations(mne.Annotations(moments - layout.window[1], 0, "now"), verbose="error")
    stretches = make_trials(
        [Recording.of(marked, {"now": "unknown"}, subject)],
        ["unknown"],
        band=layout.band,
        window=layout.window,
        sfreq=layout.sfreq,
        source=layout.source,
    )
    right = decoder.predict_proba(stretches)[:, list(decoder.classes_).index("right")]
    return moments, right


def accuracy(counts: ndarray) -> float:
    """The share of all trials that lie on the diagonal, where the answer matches the cue."""
    return np.trace(counts) / counts.sum()


def first_second(trials: Trials) -> Trials:
    return trials.crop(0, 1)


def _some_trials() -> list[tuple]:
    rng = np.random.default_rng(0)
    return [
        (Trials(rng.normal(size=(4, 2, 4 * sfreq)), np.array([0, 1, 0, 1]), ["left", "right"], ["C3", "C4"], sfreq),)
        for sfreq in (160, 128)
    ]


EXERCISES = {
    "accuracy": Exercise(
        solution=accuracy,
        cases=lambda: [(np.array(counts),) for counts in ([[18, 5], [9, 13]], [[40, 0], [8, 2]], [[3, 7], [6, 4]])],
        hint="The right answers are `counts[0, 0]` and `counts[1, 1]`. Divide their sum by the number of all trials.",
        mistakes=[
            Mistake(lambda counts: 100 * accuracy(counts), "That is the accuracy in percent. Return a share, 0 to 1."),
            Mistake(np.trace, "That is the number of right answers. Divide it by the number of all trials."),
            Mistake(
                lambda counts: counts[0, 0] / counts[0].sum(),
                "That scores only the left-hand trials. A decoder that always says left would look perfect.",
            ),
            Mistake(
                lambda counts: np.mean(np.diag(counts) / counts.sum(axis=1)),
                "That is the mean of the two rows' shares, called balanced accuracy. It is useful, but differs when "
                "one class has more trials. Count every trial alike.",
            ),
        ],
    ),
    "first_second": Exercise(
        solution=first_second,
        cases=_some_trials,
        observe=lambda answer, trials: answer(trials).x,
        hint="`trials.crop(start, stop)` takes seconds from the cue, and returns new trials.",
        mistakes=[
            Mistake(lambda trials: trials, "The trials came back whole. Return what `crop` gives you."),
            Mistake(lambda trials: trials.crop(1, 4), "That drops the first second. Keep it, and drop the rest."),
            Mistake(lambda trials: trials.crop(1, 2), "That is the second second. The cue appears at 0 s."),
            Mistake(lambda trials: trials[:1], "That is the first trial. We want the first second of every trial."),
        ],
    ),
}

QUIZ = [
    Question(
        "The training loss fell almost to zero. What does that tell you about a new person?",
        right=(
            "Very little.",
            "Thousands of weights can memorise a few hundred trials. Only people it never met can test a decoder.",
        ),
        wrong=[
            ("It will be nearly always right.", "The loss is measured only on the trials that it learned from."),
            (
                "It has overfitted, so it will be at chance.",
                "It may have learned something general as well. You cannot tell without scoring a new person.",
            ),
        ],
    ),
    Question(
        "A decoder gets 26 of one person's 45 trials right, or 58 %. Is it reading anything?",
        right=(
            "Forty-five trials cannot tell.",
            "A coin gets 26 or more in about one try in five. The 95 % interval runs from 43 to 71 %.",
        ),
        wrong=[
            ("Yes: chance is 50 %.", "Chance is 50 % on average. In 45 tosses a coin often strays by four."),
            ("No: 58 % is too low.", "A decoder whose true accuracy is 65 % would also score this low now and then."),
        ],
    ),
    Question(
        "Why do we report the score without the first second, when it is the lower one?",
        right=(
            "A real interface has no cue that gives the answer away.",
            "Here the cue appears on the side of the hand. Someone steering a wheelchair is not shown where to go.",
        ),
        wrong=[
            (
                "The first second is too noisy.",
                "It is the opposite: that second is full of information, but much of it is about the screen.",
            ),
            (
                "The higher score came from testing on training data.",
                "Both decoders were scored on people they never met. The test is fair, but of a different question.",
            ),
        ],
    ),
]
