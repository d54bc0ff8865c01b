"""Markers, from wherever a recording keeps them, and the cues among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import mne
import numpy as np
import pandas as pd

from ...errors import MotoreegError

# What MNE, EEGLAB and BrainVision write where a recording was paused or joined to another
_BREAK = re.compile(r"(bad|edge)[ _]boundary|bad_acq_skip|boundary|new segment.*", re.IGNORECASE)


class Marker(NamedTuple):
    onset: float  # seconds from the first sample
    duration: float
    text: str


def tidy(value: Any) -> str:
    """A marker as text, without padding, and with 1.0 as "1"."""
    text = " ".join(str(value).split())
    return re.sub(r"^(-?\d+)[.,]0*$", r"\1", text)


def changes(tracks: Mapping[str, np.ndarray]) -> list[tuple[int, str]]:
    """The sample and text of each marker in trigger channels or marker columns. A value that is held counts once.

    Zero means no marker where it fills the track. It is one among blanks, or as a state such as 0 for left and 1 for
    right. The track with the most kinds goes first, and the others' markers are named like "track:value".
    """
    found: list[tuple[int, str]] = []
    for name, values in sorted(tracks.items(), key=lambda track: -len(pd.unique(track[1]))):
        codes, kinds = pd.factorize(values)
        texts = np.array([*map(tidy, kinds), ""], object)[codes]  # a missing value has the code -1
        zeros = np.mean(texts == "0")
        filler = zeros > 0.8 and not (zeros == 1 and re.search("label|class|target|condition", name.lower()))
        starts = np.flatnonzero(np.append(True, texts[1:] != texts[:-1]))
        silent, prefix = ["", "nan", "NaN", "0" if filler else ""], f"{name}:" if found else ""
        found += [(int(start), prefix + texts[start]) for start in starts if texts[start] not in silent]
    return found


def annotate(raw: Any, markers: Iterable[tuple[int, str]], jumps: Iterable[np.ndarray]) -> Any:
    """Put (sample, text) markers into a Raw, with a break before each sample in `jumps`."""
    breaks = {(int(sample), "BAD boundary") for samples in jumps for sample in samples}
    marks = [(sample, text) for sample, text in (*markers, *sorted(breaks)) if 0 <= sample < raw.n_times]
    onsets = [sample / raw.info["sfreq"] for sample, _ in marks]
    return raw.set_annotations(mne.Annotations(onsets, 0, [text for _, text in marks]))


def markers_of(raw: mne.io.BaseRaw, triggers: Sequence[str]) -> tuple[list[Marker], list[Marker], list[Marker]]:
    """A recording's markers, its breaks, and the stretches that someone marked as bad."""
    notes = raw.annotations
    markers, breaks, bad = list[Marker](), list[Marker](), list[Marker]()
    for one in map(Marker, notes.onset - raw.first_time, notes.duration, map(tidy, notes.description)):
        if _BREAK.fullmatch(one.text):
            breaks.append(one if one.text == "BAD_ACQ_SKIP" else one._replace(duration=0))  # only it covers samples
        elif re.match("bad(?![a-z])", one.text.lower()):
            bad.append(one)
        elif not one.text.startswith("/muse/elements"):  # the headband's own guesses at blinks
            markers.append(one)

    tracks = {}
    for name in triggers:
        place = raw.ch_names.index(name)  # by name, MNE refuses a channel that is called "stim"
        values = np.nan_to_num(raw.get_data([place])[0])
        if raw.get_channel_types([place]) != ["stim"] and np.abs(values).max() < 0.5:  # MNE took it for microvolts
            values *= 1e6
        codes = values.round().astype(int)
        tracks[name] = codes & 0xFFFF if name == "Status" else codes  # BioSemi keeps its own state in the higher bits
    markers += [Marker(sample / raw.info["sfreq"], 0, text) for sample, text in changes(tracks)]
    return sorted(markers), breaks, bad


def classes_of(texts: Collection[str], events: Mapping[str, str]) -> dict[str, str]:
    """The class of each marker that has one. An event matches as strictly as it can.

    That is exactly; else whatever the case and spaces; else as a part, so that "1" finds "Stimulus/S  1".
    """

    def plain(text: str) -> str:
        return re.sub(r"\s", "", text).lower()

    def parts(text: str) -> list[str]:
        return re.split(r"/|:(?=\D)", plain(text)) + re.findall(r"^stimulus/s(\d+)$", plain(text))

    classes: dict[str, str] = {}
    others = [text for text in texts if text not in events]
    for key, name in events.items():
        alike = [key] * (key in texts) + [text for text in others if plain(text) == plain(key)]
        for text in alike or [text for text in others if plain(key) in parts(text)]:
            if classes.setdefault(text, name) != name:
                raise MotoreegError(f"The marker {text!r} fits two classes. Write it out in full in the events.")
    return classes


def find_cues(markers: Sequence[Marker], classes: Mapping[str, str], sfreq: float) -> tuple[list[Marker], list[float]]:
    """The markers that have a class, now named by it, and the times at which two classes were cued at once."""
    by_sample = defaultdict(list)
    for marker in markers:
        if (name := classes.get(marker.text)) is not None:
            by_sample[round(marker.onset * sfreq)].append(marker._replace(text=name))
    agreed = {sample: len({cue.text for cue in cues}) == 1 for sample, cues in by_sample.items()}
    conflicts = [sample / sfreq for sample in by_sample if not agreed[sample]]
    return [cues[0] for sample, cues in by_sample.items() if agreed[sample]], conflicts


def count_markers(markers: Iterable[Marker]) -> Counter[str]:
    return Counter(text for _, text in sorted({(round(marker.onset, 4), marker.text) for marker in markers}))


def list_counts(counts: Counter[str]) -> str:
    shown = ", ".join(f"{text[:60]!r} × {count}" for text, count in sorted(counts.most_common(30)))
    return (shown or "none") + (f", and {len(counts) - 30} rarer kinds" if len(counts) > 30 else "")
