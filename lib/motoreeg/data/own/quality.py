"""Which channels and moments of a recording carry a signal, measured before any filter can smear a fault."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import mne
import numpy as np

from ...signal import spectrum
from ..epoching import BLOCK

STUCK, CLIPPED = 0.25, 0.02  # seconds at one value: anywhere, and at the channel's highest or lowest
MOST_FAULTY = 0.1  # a channel with a fault in a larger share of its seconds is left out
Span = tuple[int, int]  # samples, from and up to


@dataclass
class Quality:
    amplitudes: dict[str, float]  # each channel's usual standard deviation within a second, in MNE's unit × 10⁶
    faults: dict[str, list[Span]]  # where it is NaN, flat or railed
    causes: dict[str, str]  # which of those it mostly is, if any
    bad: dict[str, str]  # the channels that are no use, and why

    @property
    def amplitude(self) -> float:
        return float(np.median([size for name, size in self.amplitudes.items() if name not in self.bad] or [0]))

    @property
    def noisy(self) -> list[str]:
        return [name for name, size in self.amplitudes.items() if name not in self.bad and size > 5 * self.amplitude]


def measure(raw: mne.io.BaseRaw, channels: Mapping[str, int], n_times: int) -> Quality:
    """One pass over the first `n_times` samples, a block at a time."""
    names, second = sorted(channels), max(2, min(round(raw.info["sfreq"]), n_times))
    stuck, clipped = (max(4, round(seconds * raw.info["sfreq"])) for seconds in (STUCK, CLIPPED))
    step = second * max(1, BLOCK // (len(names) * second))
    spreads, holds = [], defaultdict[int, list](list)
    lowest, highest = np.full(len(names), np.inf), np.full(len(names), -np.inf)
    for start in range(0, n_times, step):
        x = raw.get_data([channels[name] for name in names], start, min(start + step + stuck, n_times))
        x[np.isinf(x)] = np.nan
        whole = min(step, x.shape[1] // second * second)
        spreads.append(x[:, :whole].reshape(len(x), -1, second).std(axis=-1))
        lowest, highest = np.fmin(lowest, np.fmin.reduce(x, axis=1)), np.fmax(highest, np.fmax.reduce(x, axis=1))
        for k, trace in enumerate(x):
            holds[k] += [(start + a, start + b, np.nan) for a, b in spans(np.isnan(trace))]
            held = spans(trace[1:] == trace[:-1], clipped - 1)
            holds[k] += [
                (start + a, start + b + 1, trace[a])
                for a, b in held
                if b + 1 - a >= stuck or trace[a] in (lowest[k], highest[k])
            ]

    n_seconds = -(-n_times // second)
    faults, causes, faulty = {}, {}, np.zeros((len(names), n_seconds), bool)
    for k, name in enumerate(names):
        rails = {lowest[k], highest[k]} - {0} if lowest[k] < highest[k] or abs(lowest[k]) > 0.01 else set()
        kinds = [
            (a, b, "NaN" if np.isnan(value) else "railed" if value in rails else "flat") for a, b, value in holds[k]
        ]
        kinds = [(a, b, kind) for a, b, kind in kinds if kind != "flat" or b - a >= stuck]
        faults[name] = [(a, b) for a, b, kind in kinds if kind == "NaN" or b - a >= stuck]  # a clipped peak may stay
        causes[name] = max(kinds, key=lambda fault: fault[1] - fault[0])[2] if kinds else ""
        for a, b, _ in kinds:
            faulty[k, a // second : -(-b // second)] = True

    seconds = np.concatenate(spreads, axis=1)
    sound = np.ma.masked_array(seconds, faulty[:, : seconds.shape[1]])
    amplitudes = dict(zip(names, 1e6 * np.ma.median(sound, axis=1).filled(0), strict=True))
    own = faulty[:, ~faulty.all(axis=0)]  # a pause in every channel at once is no channel's fault
    shares = own.mean(axis=1) if own.size else np.ones(len(names))
    bad = {name: causes[name] for name, share in zip(names, shares, strict=True) if share > MOST_FAULTY}
    quality = Quality(amplitudes, faults, causes, bad)
    quality.bad |= {name: "flat" for name in names if name not in bad and amplitudes[name] < quality.amplitude / 200}
    return quality


def spans(mask: np.ndarray, shortest: int = 1) -> list[Span]:
    """Where each unbroken run of True starts and stops."""
    starts, stops = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).T
    long = stops - starts >= shortest
    return list(zip(starts[long].tolist(), stops[long].tolist(), strict=True))


def line_noise(raw: mne.io.BaseRaw, places: list[int]) -> dict[int, float]:
    """How many times the power at 50 and at 60 Hz exceeds that beside it, in the usual channel of the first minute."""
    rate = raw.info["sfreq"]
    x = raw.get_data(places, stop=min(raw.n_times, round(60 * rate), BLOCK // len(places)))
    freqs, density = spectrum(np.nan_to_num(x, posinf=0, neginf=0), rate, seconds=1)
    ratios = {}
    for mains in [mains for mains in (50, 60) if mains + 3 < rate / 2 <= x.shape[1] / 2]:
        away = np.abs(freqs - mains)
        beside = np.median(density[:, (away > 2) & (away < 6)], axis=1)
        ratios[mains] = float(np.median(density[:, away < 1].max(axis=1) / np.maximum(beside, 1e-60)))
    return ratios
