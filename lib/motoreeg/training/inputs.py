"""What a decoder expects of the trials that it is given."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data import Trials
from ..errors import MotoreegError

ARRAYS = "arrays"  # the source of trials that came as bare arrays: one person, unnamed channels


@dataclass
class Layout:
    """The shape and preprocessing of the training trials. Other trials must match it."""

    channels: list[str]
    sfreq: float
    n_times: int
    tmin: float
    band: tuple[float, float] | None
    source: str
    reference: list[str] | None = None
    events: dict[str, str] | None = None

    @classmethod
    def of(cls, trials: Trials) -> "Layout":
        return cls(
            trials.channels,
            trials.sfreq,
            trials.shape[-1],
            trials.tmin,
            trials.band,
            trials.source,
            trials.reference,
            trials.events,
        )

    @property
    def window(self) -> tuple[float, float]:
        return self.tmin, self.tmin + self.n_times / self.sfreq

    def __str__(self) -> str:
        band = "None" if self.band is None else "({:g}, {:g})".format(*self.band)
        return f"band={band}, window=({self.window[0]:g}, {self.window[1]:g}), sfreq={self.sfreq:g}"

    def match(self, data: Any) -> Trials:
        """`data` as trials with the channels in training order, or an error that names the difference."""
        if isinstance(data, Trials) and self.source != ARRAYS:
            if str(Layout.of(data)) != str(self):
                raise MotoreegError(
                    f"This decoder was trained on trials with {self}, but these have {Layout.of(data)}. "
                    "Load them with the same settings."
                )
            require_usable(data.x)
            picked = data if data.channels == self.channels else data.pick(self.channels)
            return self._referenced(picked, data)
        x = require_usable(data.x if isinstance(data, Trials) else data)
        if x.shape[1:] != (len(self.channels), self.n_times):
            raise MotoreegError(
                f"This decoder takes trials of {len(self.channels)} channels × {self.n_times} samples, "
                f"but these are {x.shape[1]} × {x.shape[2]}."
            )
        return Trials(x, np.zeros(len(x)), ["unknown"], self.channels, self.sfreq, source=ARRAYS)

    def _referenced(self, picked: Trials, whole: Trials) -> Trials:
        """Whatever the trials are measured against, subtracting the mean of the training reference undoes it."""
        if self.reference is None or whole.reference is None or set(self.reference) == set(whole.reference):
            return picked
        if not self.reference or set(self.reference) - set(whole.channels):
            raise MotoreegError(
                f"This decoder's trials were measured against the mean of {len(self.reference)} channels, and these "
                f"against that of {len(whole.reference)}; the two differ in "
                f"{', '.join(sorted({*self.reference} ^ {*whole.reference}))}. Use `motoreeg predict` on the file."
            )
        mean = whole.pick(self.reference).x.mean(axis=1, keepdims=True)
        return replace(picked, x=picked.x - mean, reference=self.reference)


def require_usable(data: Any) -> np.ndarray:
    """A float32 (trial, channel, time) array with no NaN, no infinity and no trial that is flat throughout."""
    x = np.asarray(data, np.float32)
    if x.ndim != 3 or x.size == 0:
        raise MotoreegError(f"Expected Trials or an array of (trial, channel, time), none of them 0; got {x.shape}.")
    with np.errstate(invalid="ignore"):
        spans = np.ptp(x, axis=-1).max(axis=-1)
    for fault, found in {"hold NaN or infinity": ~np.isfinite(spans), "are flat on every channel": spans == 0}.items():
        if found.any():
            raise MotoreegError(
                f"{found.sum()} trial(s) {fault}, the first at index {found.argmax()}. Repair them or leave them out."
            )
    return x


def labelled_trials(data: Any, y: Any, sfreq: float) -> tuple[Trials, np.ndarray]:
    """What `fit` was given, as trials whose every class occurs, and the label that stands for each class."""
    x = require_usable(data.x if isinstance(data, Trials) else data)
    if (y is not None or not isinstance(data, Trials)) and np.shape(y) != (len(x),):
        raise MotoreegError(f"y needs one label for each of the {len(x)} trials: call fit(x, y), or fit(trials).")
    if isinstance(data, Trials):
        used, indices = np.unique(data.y if y is None else class_indices(data, y), return_inverse=True)
        labels = np.array(data.classes)[used]
        trials = replace(data, y=indices, classes=labels.tolist())
    else:
        labels, indices = np.unique(y, return_inverse=True)
        channels = [f"channel {number}" for number in range(x.shape[1])]
        trials = Trials(x, indices, [str(label) for label in labels], channels, sfreq, source=ARRAYS)
    if len(labels) < 2:
        raise MotoreegError(f"Every training trial is {trials.classes[0]!r}. A decoder needs two classes or more.")
    return trials, labels


def class_indices(trials: Trials, y: Any) -> np.ndarray:
    """Labels that come beside `Trials`, as scikit-learn passes them, may be class names or indices."""
    places = {label: place for place, name in enumerate(trials.classes) for label in (place, name)}
    if unknown := set(np.asarray(y).tolist()) - set(places):
        raise MotoreegError(f"The labels {sorted(unknown)} are not among the classes {trials.classes}.")
    return np.array([places[label] for label in np.asarray(y).tolist()])
