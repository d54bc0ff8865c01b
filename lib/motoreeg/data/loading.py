"""`load`: a task's trials, from the real recordings when there are some and from the simulator when there are none."""

from collections.abc import Callable, Sequence
from pathlib import Path

import mne

from ..errors import MotoreegError
from . import physionet
from .epoching import Recording, make_trials
from .simulator import simulate
from .subjects import LAST_RUN, Numbers, format_numbers, parse_numbers
from .tasks import Task, find_task
from .trials import PHYSIONET, SIMULATOR, Trials

Range = tuple[float, float]


def load(
    task: str = "left-right",
    subjects: Numbers | None = None,
    band: Range | None = (8, 30),
    window: Range | None = None,
    *,
    executed: bool = False,
    channels: Sequence[str] | None = None,
    sfreq: float | None = None,
    simulated: bool | None = None,
) -> Trials:
    """Average-referenced, band-passed trials of a task. It prints where they came from.

    Without `subjects` you get `subjects_at_hand`, and without `window` the whole cue. `executed` adds the trials in
    which the movement was really made, marked `train_only`. `simulated` insists on one source.
    """
    spec = find_task(task)
    simulated = _use_simulator(simulated, spec.legs)
    people = subjects_at_hand(task, simulated) if subjects is None else parse_numbers(subjects)
    wanted = [(subject, run) for subject in people for run in spec.runs(executed)]
    if simulated:
        return _cut(spec, wanted, lambda *key: simulate(*key, legs=spec.legs).raw, True, band, window, channels, sfreq)

    have = physionet.runs_at_hand()
    absent = [person for person in people if not all(have.get(person, set()) & set(runs) for runs in spec.run_types())]
    if absent or not people:
        numbers = format_numbers(absent or range(1, 5))
        raise MotoreegError(
            f"The {task} recordings of subjects {numbers} are not on this computer. "
            f"Get them with: motoreeg fetch --subjects {numbers}"
        )
    if gaps := format_numbers(subject for subject, run in wanted if run not in have[subject]):
        print(f"Some runs of subjects {gaps} are missing. Get them with: motoreeg fetch --subjects {gaps}")
    there = [(subject, run) for subject, run in wanted if run in have[subject]]
    return _cut(spec, there, physionet.read_run, False, band, window, channels, sfreq)


def load_files(
    path: str | Path,
    task: str = "left-right",
    subjects: Numbers | None = None,
    band: Range | None = (8, 30),
    window: Range | None = None,
    *,
    executed: bool = False,
    channels: Sequence[str] | None = None,
    sfreq: float | None = None,
) -> Trials:
    """As `load`, from one PhysioNet file, or a folder of them, that lies anywhere."""
    spec, path = find_task(task), Path(path).expanduser()
    if not path.exists():
        raise MotoreegError(f"There is no file or folder {path}. Check the path.")
    _use_simulator(False, spec.legs)
    files = physionet.find_files(path)
    found = {subject for subject, run in files if run in spec.runs()}
    people = found if subjects is None else set(parse_numbers(subjects))
    if not people or people - found:
        whose = f" of subjects {format_numbers(people - found)}" if people else ""
        raise MotoreegError(
            f"{path} holds no {task} recording{whose}. Give PhysioNet files of runs {format_numbers(spec.runs())}, "
            f"named like {Path(physionet.file_name(1, spec.runs()[0])).name}; other recordings cannot be read."
        )
    wanted = [(subject, run) for subject, run in files if subject in people and run in spec.runs(executed)]
    return _cut(spec, wanted, lambda s, r: physionet.read_run(s, r, files[s, r]), False, band, window, channels, sfreq)


def load_raw(subject: int = 1, run: int = 4, simulated: bool | None = None) -> mne.io.BaseRaw:
    """One whole run, untouched, from the same source as `load`."""
    (subject,), (run,) = parse_numbers(subject), parse_numbers(run, "run", LAST_RUN)
    simulated = _use_simulator(simulated)
    raw = simulate(subject, run).raw if simulated else physionet.read_run(subject, run)
    raw.info["description"] = SIMULATOR if simulated else PHYSIONET
    print(f"{_ORIGIN[simulated]}: subject {subject}, run {run}.")
    return raw


def subjects_at_hand(task: str = "left-right", simulated: bool | None = None) -> list[int]:
    """The real subjects who have every run of a task, or else the simulator's usual ones."""
    spec = find_task(task)
    if _use_simulator(simulated, spec.legs):
        return [1, 2] if spec.legs else list(range(1, 9))  # a subject's leg trials take 160 MB
    return [subject for subject, runs in physionet.runs_at_hand().items() if runs >= set(spec.runs())]


_ORIGIN = {True: "Simulated EEG", False: "Real EEG from PhysioNet"}


def _use_simulator(simulated: bool | None, legs: bool = False) -> bool:
    if legs and simulated is False:
        raise MotoreegError("The legs task has no public recordings. Simulate it, or use six-class, its real stand-in.")
    return (legs or not physionet.runs_at_hand()) if simulated is None else simulated


def _cut(
    spec: Task,
    wanted: list[tuple[int, int]],
    read: Callable[..., mne.io.BaseRaw],
    simulated: bool,
    band: Range | None,
    window: Range | None,
    channels: Sequence[str] | None,
    sfreq: float | None,
) -> Trials:
    trials = make_trials(
        (Recording.of(read(who, run), spec.events(run), who, run, run not in spec.runs()) for who, run in wanted),
        spec.classes,
        band=band,
        window=spec.window if window is None else window,
        sfreq=spec.sfreq if sfreq is None else sfreq,
        channels=channels,
        source=SIMULATOR if simulated else PHYSIONET,
    )
    extra = trials.meta.train_only.sum()
    print(
        f"{_ORIGIN[simulated]}: {len(trials) - extra} trials of subject{'s' * (len(trials.subjects) > 1)} "
        + format_numbers(trials.subjects)
        + (f", and {extra} executed ones for training only." if extra else ".")
        + (f" Dropped {trials.dropped} that overhung their recording." if trials.dropped else "")
    )
    return trials
