"""Where each recording's trials start, and of which class they are."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import MotoreegError
from ..tasks import cues_of
from .folders import class_in_name
from .markers import Marker, classes_of, count_markers, find_cues, list_counts, tidy
from .survey import Survey

UNKNOWN, MOST_CLASSES = "unknown", 12


def as_events(events: Any, surveys: Sequence[Survey]) -> dict[str, str]:
    """Marker → class. By default each marker is a class; with none, each file's first word or its folder."""
    if isinstance(events, Mapping):
        return {tidy(marker): tidy(name) for marker, name in events.items()}
    if events is not None:
        return {tidy(marker): tidy(marker) for marker in ([events] if np.isscalar(events) else events)}
    counts = all_markers(surveys)
    if len(counts) > MOST_CLASSES:
        raise no_match(surveys, "There are too many kinds of marker for each to be a class")
    paths = [Path(survey.source.name.lower()) for survey in surveys]
    first_words = {re.split(r"[\W\d_]", path.name)[0] for path in paths}
    for words in () if counts else (first_words, {path.parent.name for path in paths}):
        if all(words) and (1 < len(words) <= MOST_CLASSES or words < {"left", "right", "feet", "hands", "rest"}):
            return {word: word for word in sorted(words)}
    return {text: text for text in sorted(counts)}


def all_markers(surveys: Iterable[Survey]) -> Counter[str]:
    return sum((count_markers(survey.markers) for survey in surveys), Counter[str]())


def cues_by_recording(
    surveys: Sequence[Survey], events: dict[str, str], window: tuple[float, float], unlabelled: bool, notes: list[str]
) -> tuple[list[tuple[Survey, list[Marker]]], bool]:
    """The recordings that have trials, each with its cues, and whether those are real cues.

    A recording that holds one class throughout has none, and is cut into windows that follow one another.
    """
    found, classes = [], classes_of(all_markers(surveys), events)
    cued = bool(classes.keys() & all_markers(survey for survey in surveys if not _lasts_throughout(survey)))
    for survey in surveys:
        name = survey.source.name
        cues, conflicts = find_cues(survey.markers, classes, survey.sfreq)
        if conflicts:
            times = ", ".join(f"{time:g}" for time in conflicts[:10])
            notes.append(f"{name}: markers of different classes conflict at {times} s, so no trial is cut there.")
        if not cued:
            label = cues[0].text if cues else class_in_name(name, events)
            cueless = len(count_markers(survey.markers)) == len(survey.markers)  # a cue would come more than once
            label = label or (UNKNOWN if cueless and (unlabelled or not events) else None)
            starts = np.arange(0, survey.n_times / survey.sfreq - (length := window[1] - window[0]) + 1e-9, length)
            cues = [Marker(start - window[0], 0, label) for start in starts] if label else []
        if cues:
            found.append((survey, cues))
        else:
            notes.append(f"Skipped {name}: it has no trial of these classes.")
    if not found:
        raise no_match(
            surveys,
            f"No marker or file name matches {', '.join(map(repr, events))}"
            if events
            else "Nothing gives the trials a class",
        )
    return found, cued


def no_match(surveys: Sequence[Survey], problem: str) -> MotoreegError:
    return MotoreegError(
        f"{problem}. The markers are: {list_counts(all_markers(surveys))}. Say which of them, or which words in "
        "the files' names, "
        'stand for which class, as in events={"T1": "left", "T2": "right"} or --events T1=left T2=right.'
    )


def require_one_meaning(surveys: Sequence[Survey]) -> None:
    """PhysioNet's T1 is the left fist in some runs and both fists in others."""
    if len({cues_of(survey.source.run)["T1"].split()[1] for survey in surveys if cues_of(survey.source.run)}) > 1:
        raise MotoreegError(
            "These are PhysioNet runs in which T1 and T2 mean different limbs. Use me.data.load_files, or on the "
            "command line --task in place of --events, which know what each run asked for."
        )


def _lasts_throughout(survey: Survey) -> bool:
    """A label column that says the same in every row leaves one marker, at the start."""
    return len(survey.markers) == 1 and survey.markers[0].onset == 0 and not survey.source.window
