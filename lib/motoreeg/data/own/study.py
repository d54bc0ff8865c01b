"""`read`: from your own recordings to `Trials`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...errors import MotoreegError, by_reason, shortlist
from .. import physionet
from ..epoching import Recording, make_trials, require_cuttable
from ..fingerprints import fingerprint
from ..trials import OWN, PHYSIONET, SIMULATOR, Trials
from .channels import choose_channels
from .cues import UNKNOWN, as_events, cues_by_recording, require_one_meaning
from .duplicates import without_repeats
from .markers import Marker
from .sources import from_array, list_sources, select
from .survey import Survey, survey_all

Range = tuple[float, float]
LARGEST_TRIALS = 8e9  # bytes


def read(
    data: Any,
    events: Mapping | Sequence | None = None,
    band: Range | None = (8, 30),
    window: Range | None = None,
    *,
    sfreq: float | None = None,
    unit: str | float | None = None,
    channels: Sequence[str] | None = None,
    resample: float | None = None,
    labels: Any = None,
    subjects: Sequence | None = None,
) -> Trials:
    """Trials from a file, a folder, MNE's Raw or Epochs, an array, or a MOABB data set. It prints what it did.

    `events` maps markers to classes; where files have no markers, it maps words in their names. `window` is 0 to 4 s
    unless the data is already cut. `sfreq` is the rate of any file that does not state its own, and that of the trials
    unless `resample` gives another.
    `unit` says what the stored numbers are, if they are not what the file claims. An array needs `labels`, and
    `channels` names its rows. docs/your-data.md has the rest.
    """
    if hasattr(data, "subject_list"):  # MOABB puts its annotations, named by class, at the start of the interval
        events, window = events or list(data.event_id), window or (0, data.interval[1] - data.interval[0])
        data, subjects = data.get_data(None if subjects is None else np.atleast_1d(subjects).tolist()), None
    if isinstance(data, np.ndarray):
        data, channels = from_array(data, labels, sfreq, channels), None
    study = Study(data, events, sfreq=sfreq, unit=unit, channels=channels, subjects=subjects)
    trials = study.trials(band, window, sfreq=resample)
    print(*study.notes, sep="\n")
    return trials


class Study:
    """Recordings, opened and checked once, from which trials can be cut in several ways."""

    def __init__(
        self,
        data: Any,
        events: Any = None,
        *,
        sfreq: float | None = None,
        unit: str | float | None = None,
        channels: Sequence[str] | None = None,
        subjects: Sequence | None = None,
    ) -> None:
        self.events, self.sfreq, self.unit = events, sfreq, unit
        self.channels = [channels] if isinstance(channels, str) else channels
        if sfreq is not None:
            require_cuttable((0, 4), sfreq)
        sources, strays = list_sources(data, sfreq, list(as_events(events, [])))
        sources = sources if subjects is None else select(sources, subjects)
        self.surveys, self.skipped = survey_all(sources, strays, self.channels or ())
        self.notes: list[str] = []  # what the last call of `trials` did, and left out
        self.cued = True  # whether those trials start at markers

    def trials(
        self,
        band: Range | None = (8, 30),
        window: Range | None = None,
        *,
        sfreq: float | None = None,
        reference: Sequence[str] | None = None,
        unlabelled: bool = False,
    ) -> Trials:
        """`reference` names the channels to average. With `unlabelled`, a recording of no class is cut up too."""
        window, sfreq = window or self.surveys[0].source.window or (0, 4), sfreq or self.sfreq
        require_cuttable(window, sfreq or min(survey.sfreq for survey in self.surveys))
        notes, events = list(self.skipped), as_events(self.events, self.surveys)
        found, cued = cues_by_recording(self.surveys, events, window, unlabelled, notes)
        used, labels = [survey for survey, _ in found], [cue.text for _, cues in found for cue in cues]
        if absent := [repr(name) for name in dict.fromkeys(events.values()) if name not in labels and not unlabelled]:
            notes.append(f"No marker was found for the class {shortlist(absent)}.")
        sfreq = _common_rate(used, sfreq, band, notes)
        names, reference = choose_channels(used, self.channels, reference, notes)
        size = 4 * len(labels) * len(names) * (window[1] - window[0]) * sfreq
        if size > LARGEST_TRIALS:
            raise MotoreegError(
                f"These trials would take {size / 1e9:.0f} GB, and the limit is {LARGEST_TRIALS / 1e9:g}. "
                "Ask for a lower rate, as in resample=160, or for fewer subjects."
            )

        classes = [name for name in dict.fromkeys([*events.values(), UNKNOWN]) if name in labels]
        fingerprints = []

        def recordings() -> Iterator[Recording]:
            for survey, cues in found:
                recording = _recording(survey, cues, {*names, *reference}, self.unit, window, notes)
                fingerprints.append(fingerprint(recording.raw.get_data([survey.channels[min(names)]])[0], survey.sfreq))
                yield recording

        settings: dict[str, Any] = {"band": band, "window": window, "sfreq": sfreq, "reference": reference}
        trials = make_trials(recordings(), classes, **settings, channels=names, source=_origin(used))
        trials.events = events
        _add_origins(trials, found, fingerprints)
        trials = without_repeats(trials, notes) if len(used) > 1 else trials
        self.notes, self.cued = [_summary(trials, cued), *notes], cued
        return trials


def _common_rate(surveys: list[Survey], asked: float | None, band: Range | None, notes: list[str]) -> float:
    slowest = min(surveys, key=lambda survey: survey.sfreq)
    sfreq = asked or slowest.sfreq
    if band and band[1] >= slowest.sfreq / 2:
        raise MotoreegError(
            f"{slowest.source.name} was sampled at {slowest.sfreq:g} Hz, too slowly to hold {band[1]:g} Hz. "
            f"Keep the band below {slowest.sfreq / 2:g} Hz."
        )
    for note in dict.fromkeys(survey.note for survey in surveys if survey.note):
        notes.append(f"{shortlist([one.source.name for one in surveys if one.note == note], 2)}: {note}.")
    if resampled := sorted({survey.sfreq for survey in surveys} - {sfreq}):
        notes.append(f"Resampled from {', '.join(f'{old:g}' for old in resampled)} to {sfreq:g} Hz.")
    return sfreq


def _origin(surveys: list[Survey]) -> str:
    """PhysioNet's own files keep their identity, so that a shipped decoder is never scored on its training runs."""
    if any(survey.description == SIMULATOR for survey in surveys):
        return SIMULATOR
    for path in (survey.source.path for survey in surveys):
        if not (path and any(physionet.is_intact(path, *run) for run in physionet.find_files(path))):
            return OWN
    require_one_meaning(surveys)
    return PHYSIONET


def _recording(
    survey: Survey, cues: list[Marker], needed: set[str], unit: str | float | None, window: Range, notes: list[str]
) -> Recording:
    source, quality, rate = survey.source, survey.quality, survey.sfreq
    faulty = {name: quality.causes[name] for name in survey.channels if name in needed and quality.faults[name]}
    faults = sorted({span for name in faulty for span in quality.faults[name]})
    if faults and faults[0][0] < survey.n_times - rate:  # not just zeros that fill the last second
        notes.append(
            f"{source.name}: no signal at times, first at {faults[0][0] / rate:.1f} s, in {by_reason(faulty)}."
        )
    if survey.breaks and not source.window:
        first = survey.breaks[0][0] / rate
        notes.append(f"{source.name}: {len(survey.breaks)} gap(s) in time, the first at {first:.1f} s.")
    spoilt = [(bad.onset - window[1], bad.onset + bad.duration - window[0]) for bad in survey.marked_bad]
    timed = [(cue.onset, None if any(start < cue.onset < stop for start, stop in spoilt) else cue.text) for cue in cues]
    gaps, scale = sorted([*faults, *survey.breaks, (survey.n_times, survey.n_times)]), survey.scale(unit)
    return Recording(source.open(), timed, survey.channels, source.subject, source.run, False, gaps, scale)


def _add_origins(trials: Trials, found: list[tuple[Survey, list[Marker]]], fingerprints: list[str]) -> None:
    """Each trial's file, its cue's time in that file, and the file's fingerprint."""
    origins = {
        (one.source.subject, one.source.run, number): (one.source.name, cue.onset, mark)
        for (one, cues), mark in zip(found, fingerprints, strict=True)
        for number, cue in enumerate(cues)
    }
    rows = [origins[key] for key in trials.meta[["subject", "run", "trial"]].itertuples(index=False, name=None)]
    trials.meta["file"], trials.meta["onset"], marks = zip(*rows, strict=True)
    if trials.source != PHYSIONET:
        trials.meta["recording"] = pd.Categorical(marks)


def _summary(trials: Trials, cued: bool) -> str:
    counts = ", ".join(f"{np.sum(trials.y == k)} {name}" for k, name in enumerate(trials.classes))
    runs = trials.meta.groupby("subject").run.nunique()
    people = shortlist([f"{subject} ({count} run{'s' * (count > 1)})" for subject, count in runs.items()])
    return (
        f"{'Simulated' if trials.simulated else 'Your'} EEG: {len(trials)} trials ({counts}) of subject"
        f"{'s' * (len(runs) > 1)} {people}, {len(trials.channels)} channels at {trials.sfreq:g} Hz."
        + " There are no cues, so each file is cut into windows of its one class." * (not cued)
        + f" Dropped {trials.dropped} that overlap a fault, a gap or an end." * bool(trials.dropped)
    )
