"""Simulated recordings, with the truth behind them.

Sources get a time course here and a scalp pattern in `person`. The EEG is the sum of their products. Amplitudes are in
nA·m. They were set once, so that spectra and baseline scores resemble PhysioNet's; do not tune them for a model.
"""

from dataclasses import dataclass, replace

import mne
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator
from scipy import fft

from ..errors import require_known
from .electrodes import LEGS_CAP, PHYSIONET_CAP, montage
from .person import N_BACKGROUND, Traits, anatomy
from .subjects import LAST_RUN
from .tasks import LEG_CUES, LEG_RUNS, TASKS, cues_of
from .trials import SIMULATOR

ARTEFACTS = ["blink", "gaze", "left jaw", "right jaw", "heart", "mains"]
EFFORT = {"imagined": 1.0, "executed": 1.4, "watched": 0.7}
Cue = tuple[float, str]  # onset in seconds, and what was asked, such as "imagined left"


@dataclass
class Simulation:
    """A recording, and what no real recording tells you."""

    raw: mne.io.RawArray  # the EEG channels, then VEOG, HEOG and ECG
    clean: ndarray  # (channel, time) in µV: the EEG channels without the artefacts
    sources: pd.DataFrame  # (time, source): what each named source did
    patterns: pd.DataFrame  # (channel, source): µV at each electrode per unit of that source
    traits: Traits


def simulate(subject: int = 1, run: int = 4, *, legs: bool = False, seed: int = 0, **traits: float) -> Simulation:
    """One run of PhysioNet's protocol, or of the leg paradigm. The same arguments give the same recording.

    `subject` fixes the person, and `seed` draws another day's noise and cues. Name any of the `Traits` to set it.
    """
    require_known("run", run, LEG_RUNS if legs else range(1, LAST_RUN + 1))
    person = replace(Traits.of(subject), **traits)
    rng = np.random.default_rng([2, subject, run, legs, seed])
    channels, sfreq = (LEGS_CAP, TASKS["legs"].sfreq) if legs else (PHYSIONET_CAP, 160.0)
    markers, seconds = _schedule(run, legs, rng)
    meanings = {cue: cue for cue in LEG_CUES} if legs else cues_of(run)
    cues = [(mark["onset"], meanings[mark["description"]]) for mark in markers if mark["description"] in meanings]

    clock = _Clock(np.arange(round(seconds * sfreq)) / sfreq, rng)
    eyes_closed = run == 2 and not legs
    sources = pd.DataFrame(
        _motor(clock, cues, person, legs)
        | _visual(clock, cues, person, legs, eyes_closed)
        | _artefacts(clock, [] if legs else cues, person, eyes_closed),
        index=clock.times,
    )
    patterns, background = anatomy(subject, tuple(channels))
    brain = [name for name in sources if name not in ARTEFACTS]
    clean = patterns[brain].to_numpy() @ sources[brain].to_numpy().T
    clean += background @ (32 * clock.noise(1 / np.hypot(clock.freqs, 0.7) ** 0.6, N_BACKGROUND))
    clean += 2.5 * rng.standard_normal(clean.shape, np.float32)  # the amplifier's own noise
    eeg = clean + patterns[ARTEFACTS].to_numpy() @ sources[ARTEFACTS].to_numpy().T

    # Electrodes beside the eyes pick up some brain activity too, which is why regression removes a little of it.
    forehead, right, left = (clean[channels.index(name)] for name in ("Fpz", "F8", "F7"))
    extra = [0.2 * sources.blink + 0.5 * forehead, 0.2 * sources.gaze + 0.3 * (right - left), 3 * sources.heart]
    beside = np.array(extra) + rng.normal(0, 2.5, (3, len(clock.times)))
    info = mne.create_info([*channels, "VEOG", "HEOG", "ECG"], sfreq, ["eeg"] * len(channels) + ["eog", "eog", "ecg"])
    info["description"] = SIMULATOR
    raw = mne.io.RawArray(1e-6 * np.vstack([eeg, beside]), info, verbose="error")
    raw.set_montage(montage()).set_annotations(markers)
    return Simulation(raw, clean, sources, patterns.copy(), person)


def _schedule(run: int, legs: bool, rng: Generator) -> tuple[mne.Annotations, float]:
    """The markers of a run, and its length in seconds. T0 marks rest."""
    if legs:
        return mne.Annotations(3 + 9 * np.arange(36), 6, rng.permutation(LEG_CUES * 6)), 327
    if not cues_of(run):
        return mne.Annotations([0], [60], ["T0"]), 60
    starts = 8.3 * np.arange(15)
    markers = mne.Annotations(starts, 4.2, "T0")
    return markers + mne.Annotations(starts + 4.2, 4.1, rng.permutation(["T1", "T2"] * 8)[:15]), 125


@dataclass
class _Clock:
    """Makes waveforms on one time axis."""

    times: ndarray
    rng: Generator

    @property
    def freqs(self) -> ndarray:
        return fft.rfftfreq(len(self.times), self.times[1])

    def noise(self, amplitudes: ndarray, count: int = 1) -> ndarray:
        """(count, time) of noise with this amplitude spectrum and a standard deviation of 1."""
        white = self.rng.standard_normal((count, 2 * len(amplitudes)), np.float32).view(np.complex64)
        x = fft.irfft(white * (amplitudes * (self.freqs > 0)).astype(np.float32), len(self.times))
        return x / x.std(axis=-1, keepdims=True)

    def rhythm(self, peak: float, width: float) -> ndarray:
        """An oscillation that waxes and wanes, from second to second and over longer spells."""
        carrier = self.noise(np.exp(-0.5 * ((self.freqs - peak) / width) ** 2))[0]
        return carrier * np.exp(0.2 * self.noise(np.exp(-self.freqs / 0.1))[0])

    def bump(self, centre: float, width: float) -> ndarray:
        bump, near = np.zeros_like(self.times), np.abs(self.times - centre) < 5 * width
        bump[near] = np.exp(-0.5 * ((self.times[near] - centre) / width) ** 2)
        return bump

    def plateau(self, start: float, stop: float, ramp: float) -> ndarray:
        return np.interp(self.times, [start, start + ramp, stop, stop + ramp], [0, 1, 1, 0])


def _involvement(area: str, cue: str, legs: bool) -> float:
    """How much an area takes part in a cue's movement: 1 for the limb's own, less for its twin."""
    how, what = cue.split()
    if area == "planning":
        return float(how == "executed")
    side, limb = area.split()
    if limb != ("leg" if legs or what == "feet" else "hand"):
        return 0.0
    return 1.0 if what in (side, "hands", "feet") else 0.4


def _motor(clock: _Clock, cues: list[Cue], person: Traits, legs: bool) -> dict[str, ndarray]:
    """Mu and beta rhythms that fade during a movement. Beta overshoots afterwards."""
    seconds, sources = 6.0 if legs else 4.1, {}
    for area in ("left hand", "right hand", "left leg", "right leg", "planning"):
        fade, rebound = np.zeros((2, len(clock.times)))
        for onset, cue in cues:
            zeal = clock.rng.gamma(4, 1 / 4)  # nobody does it equally well every time
            depth = min(0.9, person.fade * EFFORT[cue.split()[0]] * zeal * _involvement(area, cue, legs))
            fade += depth * clock.plateau(onset + 0.25, onset + seconds, 0.5)
            rebound += depth * clock.bump(onset + seconds + 1, 0.35)
        mu = 36 * clock.rhythm(person.mu_peak, 1.0) * (1 - fade)
        beta = 22 * clock.rhythm(2 * person.mu_peak, 3.0) * (1 - 0.8 * fade + rebound)
        sources[area] = person.strength * (mu + beta) * (1 if area.endswith("hand") else 0.7)
    return sources


def _visual(clock: _Clock, cues: list[Cue], person: Traits, legs: bool, eyes_closed: bool) -> dict[str, ndarray]:
    """Alpha, which dips while there is something to see, and a brief wave evoked by the cue."""
    sources = {}
    for side in ("left", "right"):
        dip, evoked = np.zeros((2, len(clock.times)))
        for onset, cue in cues:
            dip += 0.3 * clock.plateau(onset + 0.1, onset + (6 if cue.startswith("watched") else 0.6), 0.3)
            in_view = 1.0 if cue.endswith(side) and not legs else 0.3  # PhysioNet's target sits on the cued side
            evoked += in_view * (0.6 * clock.bump(onset + 0.12, 0.02) - clock.bump(onset + 0.18, 0.025))
        alpha = (260 if eyes_closed else 80) * clock.rhythm(person.alpha_peak, 0.7)
        sources[f"{side} visual field"] = alpha * (1 - dip) + 95 * evoked
    return sources


def _artefacts(clock: _Clock, cues: list[Cue], person: Traits, eyes_closed: bool) -> dict[str, ndarray]:
    """Blinks, glances at the cue and elsewhere, jaw clenches, heartbeats and the 60 Hz of the mains."""
    rng, seconds = clock.rng, clock.times[-1]
    blink, gaze, clench, heart = np.zeros((4, len(clock.times)))
    for moment in rng.uniform(0, seconds, 0 if eyes_closed else round(seconds / 5)):
        blink += rng.uniform(1600, 2800) * clock.bump(moment, 0.07)
    for moment in rng.uniform(0, seconds, round(seconds / 4)):
        gaze += rng.normal(0, 300) * clock.plateau(moment, moment + rng.uniform(0.5, 3), 0.05)
    for onset, cue in cues:
        side = {"left": -1, "right": 1}.get(cue.split()[1], 0) * (rng.random() < 0.8)
        start = onset + rng.normal(0.3, 0.035)
        gaze += 600 * person.gaze * side * clock.plateau(start, start + rng.uniform(2, 5), 0.05)
    for moment in rng.uniform(0, seconds, round(seconds / 40)):
        clench += clock.plateau(moment, moment + rng.uniform(0.4, 1.2), 0.1)
    for beat in np.cumsum(rng.normal(0.85, 0.04, round(seconds / 0.8))):
        heart += 200 * clock.bump(beat, 0.012) + 40 * clock.bump(beat + 0.25, 0.05)
    jaws = (8 + 100 * clench) * clock.noise(np.minimum(clock.freqs / 40, 1) ** 2, 2)
    mains = 50 * np.sin(2 * np.pi * 60 * clock.times + rng.uniform(0, 2 * np.pi))
    return dict(zip(ARTEFACTS, [blink, gaze, *jaws, heart, mains], strict=True))
