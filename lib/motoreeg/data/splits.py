"""Splits that keep whole runs, or whole people, on one side."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from ..errors import MotoreegError, require_known
from .trials import Trials

PROTOCOLS = ("within-subject", "cross-subject", "loso", "blocks")
FEWEST_SCORED, FEWEST_OF_A_CLASS = 10, 4


class Split(NamedTuple):
    """The rows to train on and the rows to score."""

    fold: int
    train: np.ndarray
    test: np.ndarray


def split(
    trials: Trials, protocol: str = "cross-subject", folds: int | None = None, pooled: bool = False
) -> list[Split]:
    """Each trial is scored in exactly one split, except that `train_only` trials never are.

    within-subject: each person alone; a fold holds out whole runs, of every type (3 folds unless told).
                    If `pooled`, one decoder learns from everyone's training runs.
    cross-subject:  fold k holds out subjects[k::folds] (4 folds unless told).
    loso:           each fold holds out one person.
    blocks:         each person alone; fold k holds out the k-th stretch of every run (up to 5 folds unless told).
    """
    require_known("protocol", protocol, PROTOCOLS)
    subject, scored = trials.meta.subject.to_numpy(), ~trials.meta.train_only.to_numpy(bool)
    people = sorted(set(subject[scored]))
    if not people:
        raise MotoreegError("There is no trial to score: none was given, or all are marked train_only.")
    if protocol == "within-subject":
        splits = [one for person in people for one in _by_run(trials, subject == person, scored, folds)]
        return [_pool(splits, fold) for fold in sorted({one.fold for one in splits})] if pooled else splits

    if pooled:
        raise MotoreegError(
            f"Only within-subject can be pooled, and the protocol is {protocol}. Leave one of them out."
        )
    if protocol == "blocks":
        return [one for person in people for one in _by_block(trials, subject == person, scored, folds)]
    if len(people) < 2:
        raise MotoreegError(f"The {protocol} protocol needs two subjects or more. Load more, or use within-subject.")
    if protocol == "loso" and folds not in (None, len(people)):
        raise MotoreegError("With loso each subject is a fold. Leave out the number of folds, or use cross-subject.")
    folds = len(people) if protocol == "loso" else _count_folds(folds, 4, len(people), "subjects")
    held_out = [np.isin(subject, people[fold::folds]) for fold in range(folds)]
    return [Split(fold, np.flatnonzero(~out), np.flatnonzero(out & scored)) for fold, out in enumerate(held_out)]


def choose_protocol(trials: Trials) -> tuple[str, str]:
    """The strictest protocol that these trials allow, and what it holds out."""
    scored = ~trials.meta.train_only.to_numpy(bool)
    counts = Counter(trials.labels[scored].tolist())
    listed = ", ".join(f"{count} {name!r}" for name, count in counts.items()) or "none"
    if len(counts) < 2:
        raise MotoreegError(f"A decoder needs two classes or more, and the trials are: {listed}. Name events for more.")
    if counts.total() < FEWEST_SCORED or min(counts.values()) < FEWEST_OF_A_CLASS:
        raise MotoreegError(
            f"Too few trials to score ({listed}): it takes {FEWEST_SCORED} in all, and {FEWEST_OF_A_CLASS} of each "
            "class. Record more, or leave the rare class out."
        )
    if trials.meta.subject[scored].nunique() > 1:
        return "cross-subject", "whole people are held out"
    if min(map(len, _runs_by_type(trials, scored))) > 1:
        return "within-subject", "whole runs are held out"
    return "blocks", "there are too few runs to hold one out, so stretches of time are; expect less on another day"


def validation_split(trials: Trials, share: float, seed: int) -> Split:
    """Set aside about `share` of the people or, for one person, of the runs; of a single run, each class's end."""
    scored = ~trials.meta.train_only.to_numpy(bool)
    subject, run = trials.meta.subject.to_numpy(), trials.meta.run.to_numpy()
    groups, pools = subject, [sorted(set(subject[scored]))]
    if len(pools[0]) < 2:
        groups, pools = run, _runs_by_type(trials, scored)
    if pools and min(map(len, pools)) > 1:
        rng = np.random.default_rng(seed)
        out = np.isin(groups, np.concatenate([rng.permutation(pool)[: _part(share, len(pool))] for pool in pools]))
    else:
        out = np.zeros(len(trials), bool)
        for label in set(trials.y):
            rows = np.flatnonzero(scored & (trials.y == label))
            out[rows[len(rows) - _part(share, len(rows)) :]] = True
    if not np.any(out & scored):
        raise MotoreegError("There are too few trials to set some aside for validation. Use validation=0.")
    return Split(0, np.flatnonzero(~out), np.flatnonzero(out & scored))


def calibration_split(trials: Trials, runs: int) -> Split:
    """Each person's first `runs` runs of every type, to adapt on, and their other runs, to score."""
    subject, scored = trials.meta.subject.to_numpy(), ~trials.meta.train_only.to_numpy(bool)
    first = np.zeros(len(trials), bool)
    for person in sorted(set(subject[scored])):
        own = scored & (subject == person)
        types = _runs_by_type(trials, own)
        if not 1 <= runs < (fewest := min(map(len, types))):
            raise MotoreegError(
                f"Cannot calibrate on {runs} run(s) of each type: subject {person} has {fewest}, and at least one must "
                "be used and one be left to score. Change the number, or leave that subject out."
            )
        first |= own & trials.meta.run.isin([run for like in types for run in like[:runs]]).to_numpy()
    return Split(0, np.flatnonzero(first), np.flatnonzero(scored & ~first))


def _part(share: float, count: int) -> int:
    """At least one of `count`, but never all."""
    return min(max(1, round(share * count)), count - 1)


def _runs_by_type(trials: Trials, rows: np.ndarray) -> list[list]:
    """Runs are of one type when they hold the same classes. A lone run that stopped early may lack some."""
    run, types = trials.meta.run.to_numpy(), defaultdict(list)
    for number in sorted(set(run[rows])):
        types[frozenset(trials.y[rows & (run == number)])].append(number)
    for classes in sorted(types, key=len):
        if len(types[classes]) == 1 and (fuller := [other for other in types if classes < other]):
            types[fuller[0]] += types.pop(classes)
    return list(types.values())


def _by_run(trials: Trials, person: np.ndarray, scored: np.ndarray, folds: int | None) -> list[Split]:
    types = _runs_by_type(trials, person & scored)
    who = f"subject {trials.meta.subject[person].iloc[0]}"
    if min(map(len, types)) < 2:
        raise MotoreegError(
            f"Holding out whole runs needs two runs of each type, and {who} has only one. "
            "Add runs, leave that subject out, or use the protocol blocks or cross-subject."
        )
    folds = _count_folds(folds, 3, min(map(len, types)), f"runs of each type for {who}")
    held_out = [trials.meta.run.isin([run for runs in types for run in runs[fold::folds]]) for fold in range(folds)]
    return [
        Split(fold, np.flatnonzero(person & ~out), np.flatnonzero(person & out & scored))
        for fold, out in enumerate(held_out)
    ]


def _by_block(trials: Trials, person: np.ndarray, scored: np.ndarray, folds: int | None) -> list[Split]:
    """A trial that overlaps a held-out one, or lies within a second of it, is not trained on."""
    rows = np.flatnonzero(person & scored)
    meta, y, reach = trials.meta.iloc[rows], trials.y[rows], trials.window[1] - trials.window[0] + 1
    run = meta.run.to_numpy()
    if any(len(set(y[run == number])) < 2 for number in set(run)):
        raise MotoreegError(
            "A class has only one run, which holds nothing else, so a decoder could score by recognising the run. "
            "Record each class in two runs or more, in turns."
        )
    times = meta["onset"] if "onset" in meta else meta.trial * reach * 0.9  # without times, the neighbours go
    place = (times.groupby(run).rank(method="first") - 1) / times.groupby(run).transform("size")
    for count in range(5, 1, -1) if folds is None else [_count_folds(folds, 5, len(rows), "trials")]:
        splits = []
        for fold in range(count):
            out = np.floor(place.to_numpy() * count + 1e-9) == fold
            held = times.where(out).groupby(run)
            near = ((times > held.transform("min") - reach) & (times < held.transform("max") + reach)).to_numpy()
            splits.append(Split(fold, np.union1d(rows[~near], np.flatnonzero(person & ~scored)), rows[out]))
        if all(set(trials.y[side]) == set(y) for one in splits for side in (one.train, one.test)):
            return splits
    raise MotoreegError(
        "Some stretch of the run lacks a class, so a decoder could score by slow drift. Ask for fewer folds, or record "
        "more trials with the classes in mixed order."
    )


def _pool(splits: list[Split], fold: int) -> Split:
    _, trains, tests = zip(*(one for one in splits if one.fold == fold), strict=True)
    return Split(fold, np.concatenate(trains), np.concatenate(tests))


def _count_folds(folds: int | None, usual: int, most: int, what: str) -> int:
    if folds is not None and not 2 <= folds <= most:
        raise MotoreegError(f"Cannot make {folds} folds from {most} {what}. Ask for 2 to {most}.")
    return min(usual, most) if folds is None else folds
