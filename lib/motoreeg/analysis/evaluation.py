"""Training on one part of the trials and predicting the other."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..data import Trials, split
from ..data.splits import calibration_split, choose_protocol
from ..errors import MotoreegError, require_known
from ..models import NETWORKS
from ..progress import progress_bar
from ..training import Decoder
from ..training.fitting import kind
from ..training.people import person_names


def evaluate(
    decoder: Decoder,
    trials: Trials,
    protocol: str | None = None,
    folds: int | None = None,
    pooled: bool = False,
    *,
    calibration: int = 0,
    fine_tune: str | None = None,
    shuffled: bool = False,
) -> pd.DataFrame:
    """Fit a fresh copy of the decoder for each split, and return a row for each scored trial.

    A held-out person's scored trials serve, without labels, for alignment and `transfer`, and `used_target` says so.
    With `calibration`, that many of their first runs serve instead, and are not scored; `fine_tune` then names the
    layers to train on those runs' labels. Within a subject the alignment comes from the training runs.

    Without a `protocol` you get the strictest that the trials allow. `shuffled` is a control: each person's training
    labels are dealt out at random, so that nothing true can be learned.
    """
    decoder.check_settings()
    if protocol is None:
        protocol, why = choose_protocol(trials)
        if protocol != "cross-subject":
            print(f"Protocol {protocol}: {why}.")
    splits = split(trials, protocol, folds, pooled)
    if calibration and protocol not in ("cross-subject", "loso"):
        raise MotoreegError("Calibration is for people who are new to the decoder. Use cross-subject or loso.")
    if fine_tune is not None:
        require_known("network to fine-tune", kind(decoder), NETWORKS)
        require_known("choice of layers", fine_tune, ("head", "some", "all"))
        if not calibration:
            raise MotoreegError(
                "Fine-tuning needs labelled runs that are not scored. Ask for calibration too, such as 1."
            )
    if calibration:
        is_calibration = np.isin(np.arange(len(trials)), calibration_split(trials, calibration).train)

    tables = []
    with progress_bar(splits, f"Evaluating {decoder.name}", decoder.progress) as bar:
        for fold, train, test in bar:
            seen, scored = (test[is_calibration[test]], test[~is_calibration[test]]) if calibration else (test, test)
            fitted = clone(decoder).set_params(progress=False)
            y = _dealt_out(trials, train, decoder.seed + fold) if shuffled else None
            fitted.fit(trials[train], y=y, target=trials[seen])
            for person in trials.meta.subject.iloc[scored].unique():
                own = (trials.meta.subject == person).to_numpy()
                theirs = fitted.fine_tuned(trials[seen[own[seen]]], fine_tune) if fine_tune else fitted
                rows = scored[own[scored]]
                tables.append(prediction_table(theirs, trials[rows], fold).set_index(rows))
    return pd.concat(tables).sort_index().reset_index(drop=True)


def _dealt_out(trials: Trials, rows: np.ndarray, seed: int) -> np.ndarray:
    people = trials.meta.subject.to_numpy()[rows]
    return pd.Series(trials.y[rows]).groupby(people).transform(np.random.default_rng(seed).permutation).to_numpy()


def prediction_table(decoder: Decoder, trials: Trials, fold: int = 0) -> pd.DataFrame:
    """What a fitted decoder says of each trial that is not `train_only`. `p_left` is the probability of "left"."""
    if trials.meta.train_only.any():
        trials = trials[~trials.meta.train_only]
    probabilities = decoder.predict_proba(trials)
    names = decoder.class_names(trials).tolist()
    columns = dict.fromkeys(trials.classes, 0.0) | dict(zip(names, probabilities.T, strict=True))
    return trials.meta[["subject", "run", "trial"]].assign(
        fold=fold,
        label=trials.labels,
        predicted=np.array(names)[probabilities.argmax(axis=1)],
        **{f"p_{name}": column for name, column in columns.items()},
        model=decoder.name,
        seed=decoder.seed,
        simulated=trials.simulated,
        used_target=person_names(trials).isin(decoder.adapted_),
    )
