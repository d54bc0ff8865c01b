"""Trials with a known answer, for checking whether a tool finds it."""

from collections.abc import Iterator

import mne
import numpy as np

from ..errors import MotoreegError
from ..signal import average_reference, band_pass
from .electrodes import PHYSIONET_CAP, find_channels
from .epoching import Recording, make_trials
from .head import scalp_pattern, under
from .simulator import simulate
from .trials import SIMULATOR, Trials

CLASSES = ["nothing", "burst"]


def plant(
    electrode: str = "C3",
    band: tuple[float, float] = (8, 13),
    window: tuple[float, float] = (1, 2),
    strength: float = 100,
    *,
    seconds: float = 4,
    runs: int = 4,
    seed: int = 0,
) -> tuple[Trials, np.ndarray]:
    """Simulated resting EEG in which half of the trials hold a burst, and that burst's true scalp pattern.

    The burst is noise in `band` (Hz), during `window` (s), from a dipole of `strength` nA·m under `electrode`. Nothing
    else tells the classes apart. Each run has 60 trials of `seconds`, filtered to 4–40 Hz; hold out the last to test.
    """
    if not 0 <= window[0] < window[1] <= seconds <= 10:
        raise MotoreegError(f"The window must lie within the trial, 0 to {seconds:g} s, and a trial last 10 s at most.")
    name = PHYSIONET_CAP[find_channels([electrode], PHYSIONET_CAP)[0]]
    pattern, rng = scalp_pattern(under(name, 0.72)), np.random.default_rng([3, seed])

    def recordings() -> Iterator[Recording]:
        for run in range(1, runs + 1):
            minutes = [int(rng.integers(2**31)) for _ in range(int(np.ceil(seconds)))]
            rest = [simulate(run=1, seed=day).raw.pick("eeg") for day in minutes]
            x, info = np.hstack([minute.get_data() for minute in rest]), rest[0].info
            times = np.arange(x.shape[-1]) / info["sfreq"]
            onsets, y = seconds * np.arange(60), rng.permutation([0, 1] * 30)
            edges = onsets[y == 1, None] + np.interp([0, 0.1, 0.9, 1], [0, 1], window)
            envelope = np.interp(times, edges.ravel(), np.tile([0, 1, 1, 0], len(edges)))
            noise = band_pass(rng.normal(size=len(times)), info["sfreq"], band)
            x += 1e-6 * strength * np.outer(pattern, envelope * noise / noise.std())
            raw = mne.io.RawArray(x, info, verbose="error")
            raw.set_annotations(mne.Annotations(onsets, 0, np.array(CLASSES)[y]))
            yield Recording.of(raw, {name: name for name in CLASSES}, run=run)

    trials = make_trials(recordings(), CLASSES, band=(4, 40), window=(0, seconds), sfreq=160, source=SIMULATOR)
    return trials, average_reference(pattern[:, None])[:, 0]
