"""Which channels a set of recordings can be decoded from, and which steps those allow."""

from collections.abc import Sequence

from ...errors import MotoreegError, by_reason, shortlist
from ...signal import mirror_channels
from ..electrodes import find_channels, is_standard
from .survey import Survey

FEWEST_TO_AVERAGE = 8  # the mean of fewer electrodes is mostly their own signal


def choose_channels(
    surveys: Sequence[Survey], asked: Sequence[str] | None, reference: Sequence[str] | None, notes: list[str]
) -> tuple[list[str], list[str]]:
    """The channels to keep, and those to average. Each must be good in every recording."""
    every, lost = dict.fromkeys(name for survey in surveys for name in survey.channels), dict[str, str]()
    for survey in surveys:
        for name in every.keys() - survey.good:
            lost.setdefault(name, f"{survey.quality.bad.get(name, 'missing')} in {survey.source.name}")
    good = [name for name in every if name not in lost]
    left_out = f"Left out: {by_reason({name: lost[name] for name in every if name in lost})}." * bool(lost)
    if not good:
        raise MotoreegError(f"No channel is good in every recording. {left_out} Move the faulty files elsewhere.")
    try:
        names = [good[place] for place in find_channels(asked or good, good)]
        averaged = good * (len(good) >= FEWEST_TO_AVERAGE) if reference is None else reference
        averaged = [good[place] for place in find_channels(averaged, good)] if averaged else []
    except MotoreegError as error:
        raise MotoreegError(f"{error} {left_out}".strip()) from None

    aside = {name: why for survey in surveys for name, why in survey.set_aside.items()}
    unplaced = [name for name in names if not is_standard(name)]
    findings = {
        f"Not taken for EEG: {by_reason(aside)}.": aside,
        left_out: lost,
        f"With fewer than {FEWEST_TO_AVERAGE} channels the average reference is skipped.": not averaged,
        f"No position is known for {shortlist(unplaced)}, so what needs one is skipped.": unplaced,
        "Mirroring is skipped: not every channel has a partner on the other side.": not mirror_channels(names),
    }
    notes += [finding for finding, holds in findings.items() if holds]
    return names, averaged
