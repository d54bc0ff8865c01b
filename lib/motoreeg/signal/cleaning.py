"""Removing what is not brain activity, or not the part of it that we want."""

from fractions import Fraction

import mne
import numpy as np
from jaxtyping import Float
from numpy import ndarray
from scipy.signal import resample_poly

from ..errors import MotoreegError


def band_pass(x: Float[ndarray, "... time"], sfreq: float, band: tuple[float, float]) -> Float[ndarray, "... time"]:
    """Keep the frequencies in `band`, with MNE's zero-phase FIR filter. Filter whole recordings, not short trials."""
    low, high = band
    if not 0 <= low < high < sfreq / 2:
        raise MotoreegError(
            f"Cannot keep {low:g}–{high:g} Hz of a signal sampled at {sfreq:g} Hz. "
            f"Give the lower edge first, and keep both between 0 and {sfreq / 2:g} Hz, half the sampling rate."
        )
    return mne.filter.filter_data(np.asarray(x, float), sfreq, low, high, verbose="warning")


def resample(x: Float[ndarray, "... time"], sfreq: float, new_sfreq: float) -> Float[ndarray, "... new_time"]:
    """Change the sampling rate, after a low-pass that fades from 0.4 to 0.6 times the lower of the two rates."""
    if new_sfreq == sfreq:
        return x
    # MNE's own resampling stretches time slightly whenever the new length is not a whole number.
    return resample_poly(np.asarray(x, float), *rate_ratio(sfreq, new_sfreq), axis=-1, padtype="reflect")


def rate_ratio(sfreq: float, new_sfreq: float) -> tuple[int, int]:
    """So many new samples for so many old ones."""
    return Fraction(new_sfreq / sfreq).limit_denominator(10_000).as_integer_ratio()


def average_reference(x: Float[ndarray, "... channel time"]) -> Float[ndarray, "... channel time"]:
    """Measure each electrode against the mean of all electrodes at the same moment."""
    return x - x.mean(axis=-2, keepdims=True)


def regress_eog(eeg: Float[ndarray, "channel time"], eog: Float[ndarray, "eog time"]) -> Float[ndarray, "channel time"]:
    """Subtract from each channel the mixture of eye signals that predicts it best."""
    eog = eog - eog.mean(axis=-1, keepdims=True)
    weights = np.linalg.lstsq(eog.T, eeg.T)[0]  # (eog, channel)
    return eeg - weights.T @ eog


def fit_ica(raw: mne.io.BaseRaw, n_components: int = 20, seed: int = 0) -> mne.preprocessing.ICA:
    """Unmix a recording into independent components. `ica.apply(raw.copy(), exclude=[...])` then removes some."""
    steady = raw.copy().load_data().filter(1, None, verbose="warning")  # slow drifts would dominate the fit
    block = min(500, steady.n_times // 10)  # samples per gradient step; MNE's default of about 80 is many times slower
    ica = mne.preprocessing.ICA(n_components, method="infomax", fit_params={"block": block}, random_state=seed)
    return ica.fit(steady, picks="eeg", verbose="warning")


def subtract_baseline(x: Float[ndarray, "... time"], baseline: ndarray) -> Float[ndarray, "... time"]:
    """Shift each trace so that it averages zero over the samples where the mask `baseline` is true."""
    return x - x[..., baseline].mean(axis=-1, keepdims=True)


def zscore(x: Float[ndarray, "... time"]) -> Float[ndarray, "... time"]:
    """Give each trace a mean of 0 and a standard deviation of 1. A flat trace becomes zeros."""
    spread = x.std(axis=-1, keepdims=True)
    flat = np.ptp(x, axis=-1, keepdims=True) == 0
    return (x - x.mean(axis=-1, keepdims=True)) / np.where(flat, np.inf, spread)
