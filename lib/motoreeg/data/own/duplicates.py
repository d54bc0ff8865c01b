"""Finding a recording that is there twice, though renamed, cropped, resampled or saved in another format."""

import numpy as np

from ..fingerprints import overlap
from ..trials import Trials

ALIKE = 0.9  # the signatures of two different trials stay far below this


def without_repeats(trials: Trials, notes: list[str]) -> Trials:
    """A recording that mostly repeats an earlier one goes whole: its other trials may differ only by a sample."""
    recording, keys = trials.meta.groupby(["subject", "run"], sort=False).ngroup().to_numpy(), _signatures(trials)
    original = np.full(len(trials), -1)  # the earlier trial that each repeats
    for start in range(0, len(keys), 512):
        rows = slice(start, start + 512)
        alike = (keys[rows] @ keys[: rows.stop].T > ALIKE) & (recording[rows, None] > recording[: rows.stop])
        original[rows] = np.where(alike.any(axis=1), alike.argmax(axis=1), -1)

    earlier: list[tuple[int, set[str]]] = []  # windows cut without cues need not line up, but fingerprints still do
    for row, mark in trials.meta.assign(number=recording).drop_duplicates("number").get("recording", {}).items():
        codes = set(mark.split())
        for other in [other for other, theirs in earlier if overlap(codes, theirs)]:
            original[recording == recording[row]] = other
        earlier.append((row, codes))

    repeated, files = original >= 0, trials.meta.file
    for number in np.unique(recording[repeated]):
        own = recording == number
        first = np.flatnonzero(own & repeated)[0]
        repeated[own] |= repeated[own].mean() >= 0.5
        count = repeated[own].sum()
        notes.append(f"{files[first]} is a duplicate of {files[original[first]]}, so {count} trials are left out.")
    return trials[~repeated] if repeated.any() else trials


def _signatures(trials: Trials) -> np.ndarray:
    """Unit vectors of a few mixtures' spectra, with their phase. Drift and mains, which all trials share, stay out."""
    low, high = trials.band or (0, np.inf)
    low, high = (max(low, 4), min(high, 40)) if low < 40 and high > 4 else (low, high)
    freqs = np.fft.rfftfreq(trials.shape[-1], 1 / trials.sfreq)
    inside = np.flatnonzero((freqs >= low) & (freqs <= high))
    inside = inside[:: len(inside) // 128 + 1]
    mixtures = np.random.default_rng(0).normal(size=(4, len(trials.channels))).astype(np.float32)
    taper, keys = np.hanning(trials.shape[-1]), []
    for trial in trials.x:
        spectra = np.fft.rfft(taper * (mixtures @ (trial - trial.mean(axis=-1, keepdims=True))))[:, inside].ravel()
        spectra /= np.abs(spectra) + 0.1 * np.median(np.abs(spectra)) + 1e-12  # or one strong rhythm would decide alone
        keys.append(np.concatenate([spectra.real, spectra.imag]) / (np.linalg.norm(spectra) + 1e-12))
    return np.array(keys, np.float32)
