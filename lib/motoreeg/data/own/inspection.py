"""`inspect`: what is in some recordings, what is wrong with them, and what to run next."""

import os
import re
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import MotoreegError, by_reason, shortlist
from ..electrodes import is_standard
from .cues import MOST_CLASSES, all_markers, as_events
from .markers import count_markers, list_counts
from .quality import line_noise
from .study import Study
from .survey import UNITS, Survey

MOST_SHOWN = 12  # recordings that are described in full; of the others, only the faults


def inspect(data: Any, *, sfreq: float | None = None, unit: str | float | None = None) -> None:
    """Print each recording's channels, rate, length, markers, unit and faults, then the command that scores them."""
    study = Study(data, sfreq=sfreq, unit=unit)
    for number, survey in enumerate(study.surveys):
        source, lines = survey.source, _faults(survey, unit)
        lines = _contents(survey, unit) | lines if number < MOST_SHOWN else lines
        print(f"{source.name}: subject {source.subject}, run {source.run}")
        print("".join(f"  {label:<11}{_printable(text)}\n" for label, text in lines.items() if text), end="")
    for line in study.skipped:
        print(_printable(line))
    if isinstance(data, str | os.PathLike):
        print(_next_step(study, Path(data)))


def _contents(survey: Survey, unit: str | float | None) -> dict[str, str]:
    quality, scale = survey.quality, _scale(survey, unit)
    mains = line_noise(survey.source.open(), [survey.channels[name] for name in survey.good]) if survey.good else {}
    strong = [f"{ratio:,.0f} times its neighbours at {hertz} Hz" for hertz, ratio in mains.items() if ratio > 3]
    return {
        "channels": f"{len(survey.channels)}: {shortlist(list(survey.channels), 64)}",
        "no place": shortlist([name for name in survey.channels if not is_standard(name)]),
        "not EEG": by_reason(survey.set_aside),
        "rate": f"{survey.sfreq:g} Hz" + f" ({survey.note})" * bool(survey.note),
        "length": f"{survey.n_times / survey.sfreq:.1f} s",
        "markers": list_counts(count_markers(survey.markers)),
        "unit": f"a usual amplitude of {quality.amplitude * scale:.3g} µV, which suits EEG" if scale else "",
        "line noise": ", ".join(strong) or ("none" if mains else "cannot be measured here"),
    }


def _faults(survey: Survey, unit: str | float | None) -> dict[str, str]:
    quality, doubtful = survey.quality, survey.good and not _scale(survey, unit)
    passing = {name: quality.causes[name] for name in survey.good if quality.causes[name]}
    return {
        "wrong unit": f"a usual amplitude of {quality.amplitude:.3g} µV is not EEG" if doubtful else "",
        "unusable": by_reason(quality.bad).replace("(railed)", "(railed, or saturated)"),
        "at times": by_reason(passing),
        "noisy": shortlist(quality.noisy),
        "gaps": f"{len(survey.breaks)}, the first at {survey.breaks[0][0] / survey.sfreq:.1f} s"
        if survey.breaks
        else "",
    }


def _scale(survey: Survey, unit: str | float | None) -> float | None:
    try:
        return survey.scale(unit)
    except MotoreegError:
        if isinstance(unit, str) and unit.lower() not in UNITS:
            raise
        return None


def _next_step(study: Study, path: Path) -> str:
    counts = all_markers(study.surveys)
    markers = [text for text, count in counts.most_common(MOST_CLASSES) if count > len(study.surveys)]  # cues repeat
    for likely in (
        [text for text in markers if re.search("left|right|f[eo]{2}t|hand", text, re.I)],
        [text for text in markers if text not in ("0", "T0")],
    ):
        if len(likely) > 1:
            markers = likely
            break
    markers = sorted(markers) or list(as_events(None, [replace(one, markers=[]) for one in study.surveys]))
    if len(markers) < 2:
        return "There are not two classes to tell apart. Record markers, or name each file for its class: left_1.csv."

    command = ["motoreeg", "evaluate", os.path.join(".", path) if str(path).startswith("-") else str(path), "--events"]
    command += [f"{' ' * text.startswith('-')}{text}={text.replace('=', ' ').strip()}" for text in markers]
    if study.sfreq:
        command += ["--sfreq", f"{study.sfreq:g}"]
    if min(survey.sfreq for survey in study.surveys) > 300:  # networks train faster, and lose nothing
        command += ["--resample", "160"]
    doubtful = [survey.likely_unit for survey in study.surveys if survey.good and not _scale(survey, study.unit)]
    if doubtful or study.unit:
        command += ["--unit", doubtful[0] if doubtful else str(study.unit)]
    command += ["--out", "predictions.csv", "--report", "report.html"]
    line = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    return f"Next, keep the events that are cues, write each one's class after its =, and run:\n{_printable(line)}"


def _printable(text: str) -> str:
    """A marker or channel name must not move the terminal's cursor."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
