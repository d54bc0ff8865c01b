"""Whatever `read` was given, as a list of recordings that can be opened, each with its subject and run."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

import mne
import numpy as np
import pandas as pd

from ...errors import MotoreegError, shortlist
from .folders import find_recordings, owners, run_numbers
from .formats import blaming, open_file
from .markers import annotate, changes, tidy


@dataclass
class Source:
    name: str
    open: Callable[[], mne.io.BaseRaw]
    subject: int | str = 1
    run: int = 1
    path: Path | None = None
    window: tuple[float, float] | None = None  # of data that came already cut into trials


def list_sources(data: Any, sfreq: float | None, classes: Collection[str]) -> tuple[list[Source], list[str]]:
    """The recordings, and the names of stray files."""
    if isinstance(data, str | PathLike):
        return _from_files(Path(data).expanduser(), sfreq, classes)
    if isinstance(data, mne.BaseEpochs):
        return list(_from_epochs(data)), []
    if isinstance(data, Mapping):  # subject → runs, nested to any depth, as MOABB's `get_data` gives them
        people = {who: who if all(isinstance(one, int) for one in data) else str(who) for who in data}
        return [source for who in data for source in _runs(data[who], f"subject {who}", people[who], sfreq)], []
    return list(_runs(data, "recording", 1, sfreq)), []


def select(sources: Sequence[Source], subjects: Any) -> list[Source]:
    """Those of the subjects in a list, or in text such as "1-4,7" or "anna"."""
    asked = set[str]()
    for word in ",".join(map(str, np.atleast_1d(subjects))).split(","):
        ends = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", word.strip())
        asked |= set(map(str, range(int(ends[1]), int(ends[2] or ends[1]) + 1))) if ends else {word.strip().lower()}
    there = sorted({str(source.subject).lower() for source in sources})
    if missing := sorted(asked.difference(there)):
        raise MotoreegError(f"There is no subject {missing[0]}, only {shortlist(there)}.")
    return [source for source in sources if str(source.subject).lower() in asked]


def number_runs(sources: Sequence[Source]) -> None:
    by_person = defaultdict(list)
    for source in sources:
        by_person[source.subject].append(source)
    for own in by_person.values():
        for source, run in zip(own, run_numbers([source.name for source in own]), strict=True):
            source.run = run


def from_array(x: np.ndarray, labels: Any, sfreq: float | None, channels: Sequence[str] | None) -> Any:
    """Microvolts: (channel, time) with a marker or 0 for each sample, or (trial, channel, time) with their labels."""
    if x.ndim not in (2, 3) or sfreq is None or np.shape(labels) != (x.shape[-1] if x.ndim == 2 else len(x),):
        raise MotoreegError(
            "An array needs sfreq= and labels=: one for each trial of (trial, channel, time), or one for each sample "
            f"of (channel, time). This one is {x.shape}, and its labels are {np.shape(labels)}."
        )
    names = [f"EEG {k + 1}" for k in range(x.shape[-2])] if channels is None else list(channels)
    if len(names) != x.shape[-2]:
        raise MotoreegError(f"The array has {x.shape[-2]} channels, but channels= names {len(names)}. Name them all.")
    info = mne.create_info(names, sfreq, "eeg")
    if x.ndim == 2:
        return annotate(mne.io.RawArray(1e-6 * x, info, verbose="error"), changes({"labels": np.asarray(labels)}), [])
    kinds, codes = np.unique(labels, return_inverse=True)
    events = np.column_stack([np.arange(len(x)), 0 * codes, codes])
    return mne.EpochsArray(1e-6 * x, info, events, 0, {tidy(kind): k for k, kind in enumerate(kinds)}, verbose="error")


def _from_files(root: Path, sfreq: float | None, classes: Collection[str]) -> tuple[list[Source], list[str]]:
    paths, strays = find_recordings(root)
    root = root if root.is_dir() and paths != [root] else paths[0]
    names = {path: path.name if path == root else path.relative_to(root).as_posix() for path in paths + strays}
    opened, sources = lru_cache(maxsize=1)(open_file), []  # one file is parsed once, and many are never all in memory
    for path, who in zip(paths, owners(paths, root, classes), strict=True):
        if not path.name.endswith(("-epo.fif", "_epo.fif")):
            sources.append(Source(names[path], partial(opened, path, sfreq), who, path=path))
            continue
        with blaming(path.name):
            runs = list(_from_epochs(mne.read_epochs(path)))
        shared = len({run.subject for run in runs}) > 1
        for run in runs:
            name = f"{names[path]}/{run.name}" if len(runs) > 1 else names[path]
            sources.append(replace(run, name=name, subject=run.subject if shared else who, path=path))
    return sources, [names[path] for path in strays]


def _runs(data: Any, name: str, subject: Any, sfreq: float | None) -> Iterator[Source]:
    if isinstance(data, mne.io.BaseRaw):
        yield Source(name, lambda: data, subject)
    elif isinstance(data, str | PathLike):
        for source in list_sources(data, sfreq, ())[0]:
            source.subject = source.subject if name.startswith("recording") else subject
            yield source
    elif isinstance(data, Mapping | list | tuple):
        for key, part in data.items() if isinstance(data, Mapping) else enumerate(data, 1):
            yield from _runs(part, f"{name}/{key}", subject, sfreq)
    else:
        raise MotoreegError(
            f"Cannot read a {type(data).__name__}. Give a file or folder, MNE's Raw or Epochs, an array, a MOABB data "
            "set, a list of one person's runs, or a dict of such lists by subject."
        )


def _from_epochs(epochs: mne.BaseEpochs) -> Iterator[Source]:
    """Each run's epochs laid end to end with a break between them, so that they are checked like any recording."""
    x, rate = epochs.get_data(verbose="error"), epochs.info["sfreq"]
    texts = pd.Series(epochs.events[:, 2]).map({code: text for text, code in epochs.event_id.items()})
    meta = pd.DataFrame(index=texts.index) if epochs.metadata is None else epochs.metadata.reset_index(drop=True)
    meta = meta.reindex(columns=["subject", "session", "run"], fill_value=1)
    for (subject, _, run), rows in meta.groupby(list(meta), dropna=False).indices.items():
        raw = mne.io.RawArray(np.concatenate(x[rows], axis=-1), epochs.info, verbose="error")
        starts = x.shape[-1] * np.arange(len(rows))
        annotate(raw, zip(starts, texts[rows], strict=True), [starts[1:]])
        window = float(epochs.tmin), float(epochs.tmin) + x.shape[-1] / rate
        yield Source(f"subject {subject}/run {run}", partial(lambda one: one, raw), subject, window=window)
