"""`Decoder`: a model and the recipe around it, as a scikit-learn estimator."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from .. import models
from ..data import Trials
from ..data.fingerprints import overlap
from ..data.splits import validation_split
from ..errors import MotoreegError, require_known
from . import fitting, saving, settings
from .freezing import training_only
from .inputs import Layout, class_indices, labelled_trials
from .loop import Callback, logits_of, seeded
from .mirror import Mirror
from .people import EVERYONE, adapt_matrices, apply_matrices, fit_matrices, people_in, person_names
from .recipe import recipe_of, stride

TUNABLE = (
    "epochs",
    "augment",
    "learning_rate",
    "schedule",
    "weight_decay",
    "batch_size",
    "seed",
    "transfer",
    "transfer_weight",
    "device",
)


@dataclass(eq=False, repr=False)
class Decoder(ClassifierMixin, BaseEstimator):
    """Learns to name the class of a trial. With no model named, it is the best recipe we have."""

    model: str | None = None
    epochs: int | None = None  # 30, or 60 with no model named
    seed: int = 0
    align: bool = True  # Euclidean alignment of each person
    mirror: bool = True  # train on mirror images too, and average each answer with its mirror image's
    members: int | None = None  # networks whose answers are averaged: one, or three with no model named
    batch_size: int = 32
    learning_rate: float | None = None  # 0.003, or 0.0005 for "conformer"
    weight_decay: float = 0.01
    validation: float = 0.0  # the share of training subjects (of runs, for one subject) that chooses the epoch
    patience: int | None = None  # stop after this many epochs without a better validation loss
    average_last: int = 0  # end with the mean of the weights after each of this many last epochs
    options: dict[str, Any] | None = None  # for the model's class, such as {"dropout": 0.5}
    distill: str | None = None  # learn from an EEGNet teacher too: "offline", "online", "label-free" or "mixed"
    distill_options: dict[str, Any] | None = None  # changes to that form's `Teaching`, such as {"temperature": 4}
    transfer: str | None = None  # pull the features toward those of `fit`'s target: "mmd", "coral" or "dann"
    transfer_weight: float | None = None  # λ, the weight of that pull in the loss; each method has its own default
    schedule: str = "one-cycle"  # of the learning rate; or "cosine", "restarts" or "constant"
    sfreq: float = 160.0  # the sampling rate of bare arrays; Trials know their own
    device: str = "auto"
    progress: bool = True
    augment: Sequence[str] | None = None  # any of "crop", "gap" and "blend"; the last two with no model named
    decimate: bool | None = None  # drop the samples that the trials' band does not need; on with no model named

    def fit(
        self,
        x: Trials | np.ndarray,
        y: Any = None,
        callback: Callback | None = None,
        *,
        target: Trials | np.ndarray | None = None,
    ) -> "Decoder":
        """Learn from `Trials`, or from one person's array and labels. If it is stopped, the decoder stays as it was.

        `target` holds trials like those to be decoded, for `transfer` and alignment. Their labels are not read.
        """
        self.check_settings()
        if self.transfer and target is None:
            raise MotoreegError(f"{self.transfer} needs the new person's trials: call fit(train, target=unlabelled).")
        trials, labels = labelled_trials(x, y, self.sfreq)
        layout = Layout.of(trials)
        mirror = Mirror.of(trials.channels, trials.classes) if self.mirror else None
        matrices, thinning = fit_matrices(trials, self.align), stride(self, layout)
        inputs, targets, validation = apply_matrices(matrices, trials, thinning), torch.tensor(trials.y), None
        unlabelled, adapted = None, list[str]()
        if target is not None and (self.transfer or self.align):
            target = layout.match(target)
            newcomers = ~person_names(target).isin(list(matrices)).to_numpy()
            if self.align and newcomers.any():
                matrices |= adapt_matrices(target[newcomers])
            adapted = sorted(set(person_names(target)[newcomers | bool(self.transfer)]))
            unlabelled = apply_matrices(matrices, target, thinning) if self.transfer else None
        if self.validation and fitting.kind(self) in models.NETWORKS:
            _, kept, held_out = validation_split(trials, self.validation, self.seed)
            inputs, targets, validation = inputs[kept], targets[kept], (inputs[held_out], targets[held_out])

        with seeded(self.seed):
            members = fitting.build(self, layout, len(labels))
            teach = partial(fitting.train_member, self, x=inputs, y=targets, validation=validation, mirror=mirror)
            histories = []
            for member in members:
                if self.distill:
                    step = fitting.distillation_step(self, layout, len(labels), teach)
                else:
                    step = fitting.transfer_step(self, member, unlabelled, mirror)
                histories.append(teach(member, step=step, callback=callback))

        self.classes_, self.layout_, self.mirror_, self.members_ = labels, layout, mirror, members.cpu().eval()
        self.matrices_, self.adapted_, self.stride_ = matrices, adapted, thinning
        # Spelling the recipe out keeps a checkpoint readable when the best recipe changes.
        self.settings_ = deepcopy(self.get_params() | recipe_of(self)) | {"device": "auto"}
        self.runs_, self.tuned_ = dict[str, list](), False
        return self._record(trials, histories)

    def fine_tuned(
        self, labelled: Trials, layers: str | Sequence[str] = "all", source: Trials | None = None, **changes: Any
    ) -> "Decoder":
        """A copy that has gone on learning from these trials, at a tenth of the rate unless `changes` say otherwise.

        `layers` is "head", "some", "all", or their names. With `transfer="mmd"` or another method among the `changes`,
        the features are also held near those of `source`, some of the earlier training trials.
        """
        check_is_fitted(self)
        require_known("network to fine-tune", fitting.kind(self), models.NETWORKS)
        for change in changes:
            require_known("setting for fine-tuning", change, TUNABLE)
        fresh = {"validation": 0, "patience": None, "distill": None, "distill_options": None, "transfer": None}
        slower = {"learning_rate": recipe_of(self)["learning_rate"] / 10}
        tuned = deepcopy(self).set_params(**fresh | slower | changes)
        tuned.check_settings()
        if bool(tuned.transfer) != (source is not None):
            raise MotoreegError("transfer and source go together: give a method and some training trials, or neither.")
        y = torch.tensor(self.true_columns(labelled))
        if (new := tuned.strangers(labelled)).any():
            tuned.adapt(labelled[new])
        x = tuned.inputs(labelled)
        others, histories = None if source is None else tuned.inputs(source), []
        with seeded(tuned.seed):
            for member in tuned.members_:
                with training_only(member, layers):
                    step = fitting.transfer_step(tuned, member, others, self.mirror_)
                    histories.append(fitting.train_member(tuned, member, x, y, None, self.mirror_, step))
        tuned.members_, tuned.tuned_ = tuned.members_.cpu().eval(), True
        tuned.adapted_ = sorted({*tuned.adapted_, *person_names(labelled)})
        return tuned.set_params(**self.get_params())._record(labelled, histories)

    def adapt(self, unlabelled: Trials | np.ndarray) -> "Decoder":
        """Store the alignment of each person in these trials. Their labels are not read, and no weight changes."""
        check_is_fitted(self)
        trials = self.layout_.match(unlabelled)
        if EVERYONE not in self.matrices_:
            matrices = adapt_matrices(trials)
            self.matrices_, self.adapted_ = self.matrices_ | matrices, sorted({*self.adapted_, *matrices})
        return self

    def predict_proba(self, x: Trials | np.ndarray) -> np.ndarray:
        """(trial, class) probabilities, in the order of `classes_`."""
        return torch.cat([self._vote(batch) for batch in self.inputs(x).split(64)]).numpy()

    def inputs(self, x: Trials | np.ndarray) -> Tensor:
        """The trials as the model gets them: in its channel order, aligned or scaled, and perhaps decimated."""
        check_is_fitted(self)
        return apply_matrices(self.matrices_, self.layout_.match(x), self.stride_)

    def predict(self, x: Trials | np.ndarray) -> np.ndarray:
        """Class names for `Trials`; for arrays, labels as `fit` was given them."""
        best = self.predict_proba(x).argmax(axis=1)
        return (self.class_names(x) if isinstance(x, Trials) else self.classes_)[best]

    def class_names(self, trials: Trials) -> np.ndarray:
        """`classes_` as names. After `fit(trials.x, trials.y)` they are indices, which the trials can name."""
        if self.classes_.dtype.kind in "iu":
            return np.array(trials.classes)[class_indices(trials, self.classes_)]
        return self.classes_

    def true_columns(self, trials: Trials) -> list[int]:
        """Where each trial's own class stands in `predict_proba`. A class that the decoder lacks is refused."""
        names = self.class_names(trials).tolist()
        for label in set(trials.labels.tolist()):
            require_known("class for this decoder", label, names)
        return [names.index(label) for label in trials.labels]

    def score(self, x: Trials | np.ndarray, y: Any = None, sample_weight: Any = None) -> float:
        """The share of trials named correctly. Those marked `train_only` do not count."""
        if isinstance(x, Trials):
            y = x.labels if y is None else np.array(x.classes)[class_indices(x, y)]
            sample_weight = ~x.meta.train_only.to_numpy(bool) * (1 if sample_weight is None else sample_weight)
        return super().score(x, y, sample_weight)

    def strangers(self, trials: Trials) -> np.ndarray:
        """A mask of the trials whose person still needs `adapt`."""
        return ~person_names(trials).isin(list(self.matrices_)).to_numpy() & (EVERYONE not in self.matrices_)

    def trained_on(self, trials: Trials) -> np.ndarray:
        """A mask of the trials from runs that `fit` was given. A score on those would flatter."""
        if "recording" in trials.meta:  # your own files are known by their contents, wherever they are moved
            known = [set(str(run).split()) for runs in self.runs_.values() for run in runs]
            seen = [
                mark for mark in set(trials.meta.recording) if any(overlap(set(mark.split()), one) for one in known)
            ]
            return trials.meta.recording.isin(seen).to_numpy()
        origins = zip(person_names(trials), trials.meta.run, strict=True)
        return np.array([run in self.runs_.get(person, ()) for person, run in origins], bool)

    def save(self, path: str | Path) -> None:
        """Write one safetensors file. An older file of that name stays whole until the new one is complete."""
        check_is_fitted(self)
        saving.save(self, path)

    @classmethod
    def load(cls, path: str | Path) -> "Decoder":
        return saving.load(cls, path)

    @property
    def name(self) -> str:
        """The model as a table of predictions calls it, such as "eegnet-x3" or "msc-t3am+online"."""
        recipe = recipe_of(self)
        model = recipe["model"] + f"-x{recipe['members']}" * (recipe["members"] > 1)
        parts = [model, *recipe["augment"], self.distill, self.transfer]
        return "+".join(filter(None, parts)) + "+tuned" * getattr(self, "tuned_", False)

    def check_settings(self) -> None:
        """Refuse settings that cannot work, before any time is spent."""
        settings.check(self)

    def _record(self, trials: Trials, histories: list[pd.DataFrame]) -> "Decoder":
        runs = trials.meta.get("recording", trials.meta.run)
        for who, rows in people_in(trials):
            self.runs_[who] = list(dict.fromkeys([*self.runs_.get(who, ()), *runs.iloc[rows].tolist()]))
        self.history_ = pd.concat([one.assign(member=k) for k, one in enumerate(histories)], ignore_index=True)
        return self

    def _vote(self, x: Tensor) -> Tensor:
        """The mean answer of all members, for the trials and for their mirror images."""
        views = [(x, list(range(len(self.classes_))))]
        if self.mirror_:
            views.append((x[:, self.mirror_.channels], self.mirror_.classes))
        votes = [logits_of(one, view).double().softmax(1)[:, order] for one in self.members_ for view, order in views]
        return torch.stack(votes).mean(dim=0)
