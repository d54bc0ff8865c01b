"""The one road from `mne.io.Raw` to `Trials`: resample, re-reference, filter, cut."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import mne
import numpy as np
import pandas as pd
from jaxtyping import Float
from numpy import ndarray

from ..errors import MotoreegError
from ..signal import band_pass, resample
from ..signal.cleaning import rate_ratio
from .electrodes import find_channels
from .trials import OWN, Trials

LONGEST_WINDOW = 60  # seconds
HIGHEST_RATE = 5000  # Hz
BLOCK = 8_000_000  # values of a recording in memory at a time


@dataclass
class Recording:
    """One run of one person, and where its trials are."""

    raw: mne.io.BaseRaw
    cues: Sequence[tuple[float, str | None]]  # seconds from the first sample, and the class; None is a spoilt trial
    channels: dict[str, int]  # the EEG channels' names, and the place of each in `raw`
    subject: int | str = 1
    run: int = 1
    train_only: bool = False
    gaps: Sequence[tuple[int, int]] = ()  # in order: the samples at which the signal breaks off, and resumes
    scale: float = 1.0  # turns what `raw` holds into volts

    @classmethod
    def of(
        cls, raw: mne.io.BaseRaw, events: dict[str, str], subject: int = 1, run: int = 1, train_only: bool = False
    ) -> "Recording":
        """A clean recording, whose annotations `events` maps to classes."""
        markers = zip(raw.annotations.onset - raw.first_time, raw.annotations.description, strict=True)
        cues = [(onset, events[marker]) for onset, marker in markers if marker in events]
        channels = {raw.ch_names[place]: int(place) for place in mne.pick_types(raw.info, eeg=True)}
        return cls(raw, cues, channels, subject, run, train_only)


def cut_epochs(
    x: Float[ndarray, "channel time"], onsets: ndarray, sfreq: float, window: tuple[float, float]
) -> Float[ndarray, "trial channel time"]:
    """The piece of `x` from window[0] up to window[1] around each onset. All times are in seconds."""
    length = round((window[1] - window[0]) * sfreq)
    starts = [round(onset * sfreq) + round(window[0] * sfreq) for onset in onsets]
    return np.stack([x[:, start : start + length] for start in starts])


def make_trials(
    recordings: Iterable[Recording],
    classes: list[str],
    *,
    band: tuple[float, float] | None,
    window: tuple[float, float],
    sfreq: float,
    channels: Sequence[str] | None = None,
    source: str = OWN,
    reference: Sequence[str] | None = None,
) -> Trials:
    """Cut a trial at each marker that has a class. One that overhangs its recording, or a gap, is dropped and counted.

    The mean of the `reference` channels is subtracted. By default they are all EEG channels, not only those kept.
    """
    require_cuttable(window, sfreq)
    offset, length = round(window[0] * sfreq), round((window[1] - window[0]) * sfreq)
    recordings = iter(recordings)
    first = next(recordings)
    eeg = list(first.channels)
    names = eeg if channels is None else [eeg[place] for place in find_channels(channels, eeg)]
    averaged, rows, n_cues = eeg if reference is None else list(reference), [], 0

    def pieces() -> Iterator[ndarray]:
        nonlocal n_cues
        for recording in chain([first], recordings):
            rate, n_cues = recording.raw.info["sfreq"], n_cues + len(recording.cues)
            for start, stop, numbers in _blocks(recording, band, window, sfreq):
                x = _clean(recording, start, stop, names, averaged, band, sfreq)
                for number in numbers:
                    onset, label = recording.cues[number]
                    if 0 <= round((onset - start / rate) * sfreq) + offset <= x.shape[-1] - length:
                        rows.append(
                            (recording.subject, recording.run, number, recording.train_only, classes.index(label or ""))
                        )
                        yield cut_epochs(x, np.array([onset - start / rate]), sfreq, window)[0]

    # One growing array. A list of runs, concatenated at the end, would need twice the memory.
    x = np.fromiter(pieces(), np.dtype((np.float32, (len(names), length))))
    if not rows:
        raise MotoreegError(
            f"No trial fits the window {window[0]:g} to {window[1]:g} s: {n_cues} overhang their recording, or a gap "
            "or fault in it. Choose a window nearer the cue."
        )
    meta = pd.DataFrame(rows, columns=["subject", "run", "trial", "train_only", "y"])
    y = meta.pop("y").to_numpy()
    band = None if band is None else (float(band[0]), float(band[1]))
    return Trials(x, y, classes, names, float(sfreq), offset / sfreq, band, meta, source, n_cues - len(rows), averaged)


def require_cuttable(window: tuple[float, float], sfreq: float) -> None:
    if not 1 <= sfreq <= HIGHEST_RATE:
        raise MotoreegError(
            f"The trials' sampling rate must be from 1 to {HIGHEST_RATE} Hz; got {sfreq:g}. Resample them."
        )
    if not 2 / sfreq <= window[1] - window[0] <= LONGEST_WINDOW:
        raise MotoreegError(
            f"The window {window[0]:g} to {window[1]:g} s cannot be cut. Give its start, then its end, "
            f"at least two samples and at most {LONGEST_WINDOW} s later."
        )


def _blocks(
    recording: Recording, band: tuple[float, float] | None, window: tuple[float, float], sfreq: float
) -> Iterator[tuple[int, int, list[int]]]:
    """Stretches to filter, from sample to sample, and the cues of each.

    None crosses a gap. Each reaches past its trials by more than the filters do, so its ends leave no trace in them.
    """
    rate, n_times = recording.raw.info["sfreq"], recording.raw.n_times
    edges = [width for width in (band[0], sfreq / 2 - band[1]) if width > 0] if band else []
    margin = round((4 + 2 / min([2, *edges])) * rate)  # a filter is the longer, the less room it has to fade in
    in_step = rate_ratio(rate, sfreq)[1]  # at multiples of this, the old and the new samples coincide
    longest = max(BLOCK // len(recording.channels), 6 * margin)
    firsts = np.array([round((onset + window[0]) * rate) if label else -n_times for onset, label in recording.cues])
    length, begin = round((window[1] - window[0]) * rate), 0
    for end, resume in [*recording.gaps, (n_times, n_times)]:
        numbers = np.flatnonzero((firsts >= begin - 1) & (firsts + length <= end + max(1, rate / sfreq)))
        groups = (firsts[numbers] - begin) // longest
        for group in (numbers[groups.clip(0) == k] for k in np.unique(groups.clip(0))):
            start = begin + max(0, firsts[group].min() - margin - begin) // in_step * in_step
            yield int(start), int(min(end, firsts[group].max() + length + margin)), group.tolist()
        begin = max(begin, resume)


def _clean(
    recording: Recording,
    start: int,
    stop: int,
    names: list[str],
    averaged: list[str],
    band: tuple[float, float] | None,
    sfreq: float,
) -> ndarray:
    needed = list(dict.fromkeys([*averaged, *names]))
    x = recording.raw.get_data([recording.channels[name] for name in needed], start, stop)
    x *= 1e6 * recording.scale
    if averaged:
        x -= x[: len(averaged)].mean(axis=0)
    x = resample(x[[needed.index(name) for name in names]], recording.raw.info["sfreq"], sfreq)
    return x if band is None else band_pass(x, sfreq, band)
