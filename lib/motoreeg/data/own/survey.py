"""What one recording holds: its EEG channels, markers, faults and unit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...errors import MotoreegError, by_reason, require_known
from ..electrodes import standard_name
from .formats import TEXT, blaming, require_size
from .markers import Marker, markers_of
from .quality import Quality, Span, measure
from .roles import not_eeg, role_of
from .sources import Source, number_runs
from .tables import NotARecording

UNITS = {"v": 1e6, "mv": 1e3, "uv": 1.0, "µv": 1.0, "μv": 1.0, "nv": 1e-3}  # in microvolts
QUIETEST, LOUDEST = 0.2, 5000  # µV: no scalp gives an amplitude outside these


@dataclass
class Survey:
    source: Source
    sfreq: float
    n_times: int
    channels: dict[str, int]  # the EEG channels by standard name, and the place of each in the Raw
    set_aside: dict[str, str]  # the other channels, and what each seems to be
    markers: list[Marker]
    breaks: list[Span]  # where samples were lost, or two pieces joined
    marked_bad: list[Marker]
    quality: Quality
    description: str | None
    note: str

    @classmethod
    def of(cls, source: Source, insist_on: Collection[str] = ()) -> "Survey":
        """Channels in `insist_on` count as EEG even if their names are unknown."""
        raw = source.open()
        require_size(source.name, raw)
        extra, rate = raw.info.get("temp"), raw.info["sfreq"]
        extra = extra if isinstance(extra, dict) else {}
        types = dict(zip(raw.ch_names, raw.get_channel_types(), strict=True))
        aside = {name: "marker" if kind == "stim" else kind for name, kind in types.items() if kind != "eeg"}
        aside |= not_eeg([name for name in types if name not in aside], strict=False) | extra.get("set_aside", {})
        asked = {standard_name(name).lower() for name in insist_on}
        aside = {name: why for name, why in aside.items() if why != "unknown name" or name.lower() not in asked}
        aside |= dict.fromkeys(raw.info["bads"], "marked bad")

        channels: dict[str, int] = {}
        for place, name in enumerate(raw.ch_names):
            if name not in aside:
                channels[name if standard_name(name) in channels else standard_name(name)] = place
        if not channels:
            raise MotoreegError(f"{source.name} has no EEG channel. Its channels are: {', '.join(raw.ch_names)}.")
        triggers = [name for name in types if types[name] == "stim" or role_of(name) == "marker"]
        with blaming(source.name):
            markers, breaks, bad = markers_of(raw, [] if source.window else triggers)  # epochs have their events
        if source.window:  # the markers of epochs stand at their first sample
            markers = [one._replace(onset=one.onset - source.window[0]) for one in markers]
        spans = [(round(one.onset * rate), round((one.onset + one.duration) * rate)) for one in breaks]
        end = min([start for start, stop in spans if stop >= raw.n_times], default=raw.n_times)  # before any padding
        spans = [(start, stop) for start, stop in spans if stop > 0 and start < end]
        with blaming(source.name):
            quality = measure(raw, channels, end)
        about = raw.info["description"], extra.get("note", "")
        return cls(source, rate, end, channels, aside, markers, spans, bad, quality, *about)

    @property
    def good(self) -> list[str]:
        return [name for name in self.channels if name not in self.quality.bad]

    def scale(self, unit: str | float | None) -> float:
        """What to multiply by, beyond the usual 10⁶, to get microvolts. An amplitude that no scalp gives is refused."""
        if isinstance(unit, int | float):
            if not unit > 0:
                raise MotoreegError(f"A unit given as a number is microvolts a step, and must be above 0; got {unit}.")
            return unit
        seen = self.quality.amplitude
        if unit is not None:
            require_known("unit", unit.lower(), UNITS)
        # A header may say volts or microvolts, and MNE has applied whichever it says. At most one of these can fit.
        scales = [1.0] if unit is None else [UNITS[unit.lower()], UNITS[unit.lower()] / 1e6]
        if fitting := [scale for scale in scales if QUIETEST <= scale * seen <= LOUDEST]:
            return fitting[0]
        raise MotoreegError(
            f"{self.source.name} has a usual amplitude of {scales[0] * seen:.3g} µV, and EEG has 1 to 100 or so. "
            f'If its numbers are really in {self.likely_unit}, say unit="{self.likely_unit}" or --unit '
            f"{self.likely_unit}. For an amplifier's raw counts, give the microvolts a count, as in unit=0.0224."
        )

    @property
    def likely_unit(self) -> str:
        seen = self.quality.amplitude
        return "V" if seen < QUIETEST / 1e3 else "mV" if seen < QUIETEST else "uV" if seen > 2e5 else "nV"


def survey_all(
    sources: Sequence[Source], strays: Sequence[str], channels: Collection[str]
) -> tuple[list[Survey], list[str]]:
    """The recordings, and a line on any files that are none. A broken recording is an error, never a stray.

    A text file is stray if it holds no samples or none of the others' channels, or cannot be read and lies among
    recordings of another format.
    """
    skipped, surveys = dict.fromkeys(strays, "not a format for EEG"), []

    def is_text(source: Source) -> bool:
        return bool(source.path and source.path.suffix.lower() in TEXT)

    for source in sources:
        try:
            surveys.append(Survey.of(source, channels))
        except MotoreegError as error:
            stray = isinstance(error, NotARecording) or not all(map(is_text, sources))
            if not (stray and is_text(source) and len(sources) > 1):
                raise
            skipped[source.name] = "no table of samples" if isinstance(error, NotARecording) else str(error)
    if not surveys:
        raise MotoreegError(
            f"Found no recording{', only ' * bool(skipped)}{by_reason(skipped)}. Give EDF, BDF, GDF, BrainVision, "
            "EEGLAB, FIF, XDF, BIDS, or text with a row for each sample."
        )
    main = max(
        surveys, key=lambda one: (not is_text(one.source), sum(role_of(name) != "unknown" for name in one.channels))
    )
    for other in [one for one in surveys if is_text(one.source) and not one.channels.keys() & main.channels]:
        skipped[other.source.name] = f"no channel in common with {main.source.name}"
    surveys = [survey for survey in surveys if survey.source.name not in skipped]
    number_runs([survey.source for survey in surveys])
    return surveys, [f"Skipped stray files: {by_reason(skipped)}."] * bool(skipped)
