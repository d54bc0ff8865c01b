"""Whatever `read` was given, as a list of recordings that can be opened, each with its subject and run."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

import mne
import numpy as np
import pandas as pd

from ...errors import MotoreegError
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
    strays: list[str] = []
    if isinstance(data, str | PathLike) and str(data).endswith(("-epo.fif", "_epo.fif")):
        with blaming(Path(data).name):
            data = mne.read_epochs(data)
    if isinstance(data, str | PathLike):
        root = Path(data).expanduser()
        paths, others = find_recordings(root)
        opened = lru_cache(maxsize=1)(
            open_file
        )  # a single text file is parsed once, and a folder is never all in memory
        root = root if root.is_dir() and paths != [root] else paths[0]
        names = [path.name if path == root else path.relative_to(root).as_posix() for path in paths + others]
        people, strays = owners(paths, root, classes), names[len(paths) :]
        sources = [
            Source(name, partial(opened, path, sfreq), who, path=path)
            for name, path, who in zip(names, paths, people, strict=False)
        ]
    elif isinstance(data, mne.BaseEpochs):
        return list(_from_epochs(data)), strays
    elif isinstance(data, Mapping):  # subject → runs, nested to any depth, as MOABB's `get_data` gives them
        sources = [source for who in data for source in _runs(data[who], f"subject {who}", who, sfreq)]
    else:
        sources = list(_runs(data, "recording", 1, sfreq))
    return sources, strays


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
    runs: dict[Any, int] = defaultdict(int)
    for (subject, _, run), rows in meta.groupby(list(meta), dropna=False).indices.items():
        raw = mne.io.RawArray(np.concatenate(x[rows], axis=-1), epochs.info, verbose="error")
        starts, runs[subject] = x.shape[-1] * np.arange(len(rows)), runs[subject] + 1
        annotate(raw, zip(starts, texts[rows], strict=True), [starts[1:]])
        number = run if meta.session.nunique() == 1 and meta.run.dtype.kind == "i" else runs[subject]
        window = float(epochs.tmin), float(epochs.tmin) + x.shape[-1] / rate
        yield Source(f"subject {subject}/{run}", partial(lambda one: one, raw), subject, int(number), window=window)
