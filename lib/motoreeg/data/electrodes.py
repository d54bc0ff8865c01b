"""Electrode names, and where the electrodes sit."""

import re
from collections.abc import Sequence
from functools import cache

import mne
import numpy as np

from ..errors import MotoreegError

PHYSIONET_CAP = (  # noqa: SIM905
    "FC5 FC3 FC1 FCz FC2 FC4 FC6 C5 C3 C1 Cz C2 C4 C6 CP5 CP3 CP1 CPz CP2 CP4 CP6 Fp1 Fpz Fp2 AF7 AF3 AFz AF4 AF8 "
    "F7 F5 F3 F1 Fz F2 F4 F6 F8 FT7 FT8 T7 T8 T9 T10 TP7 TP8 P7 P5 P3 P1 Pz P2 P4 P6 P8 PO7 PO3 POz PO4 PO8 O1 Oz O2 Iz"
).split()
LEGS_CAP = [name for name in PHYSIONET_CAP if name not in ("T9", "T10")]


@cache
def montage() -> mne.channels.DigMontage:
    """Standard positions of the 10–20 system and its extensions."""
    return mne.channels.make_standard_montage("colin27_1020")


@cache
def _spellings() -> dict[str, str]:
    return {
        name.lower(): name for name in mne.channels.make_standard_montage("colin27_1005").ch_names + montage().ch_names
    }


def standard_name(name: str) -> str:
    """ "C3" for "c3", "EEG C3-REF", "RAW_C3", "C3.." or "C3 (uV)". A name that is no electrode's stays as it is."""
    bare = re.sub(r"^(eeg|raw)[\s_:.-]*|\s*[(\[][^(\[]*$|\.+$", "", name.strip().lower())
    return _spellings().get(re.sub(r"[\s_-]+(ref|le|ar|avg|[am][12]|[uµ]v)$", "", bare), name.strip())


def is_standard(name: str) -> bool:
    return standard_name(name).lower() in _spellings()


def make_info(channels: Sequence[str], sfreq: float = 160.0) -> mne.Info:
    """MNE's description of some EEG channels, with the standard position of each that has one."""
    info = mne.create_info(list(channels), sfreq, "eeg")
    return info.set_montage(montage(), match_case=False, on_missing="ignore")


def positions(channels: Sequence[str]) -> np.ndarray:
    """(channel, 3): each electrode's standard place, in metres to the right, front and top."""
    places = np.array([channel["loc"][:3] for channel in make_info(channels)["chs"]])
    if unknown := [name for name, place in zip(channels, places, strict=True) if np.isnan(place).any()]:
        raise MotoreegError(f"No standard position is known for {', '.join(unknown)}. Pick the EEG electrodes first.")
    return places


def find_channels(wanted: Sequence[str], channels: Sequence[str]) -> list[int]:
    """The position of each wanted channel among `channels`, however either is spelled."""
    wanted = [wanted] if isinstance(wanted, str) else list(wanted)
    places = {spell(name).lower(): place for spell in (standard_name, str) for place, name in enumerate(channels)}
    keys = [name.lower() if name.lower() in places else standard_name(name).lower() for name in wanted]
    if unknown := [name for name, key in zip(wanted, keys, strict=True) if key not in places]:
        raise MotoreegError(f"No channel named {', '.join(unknown)}. The channels are: {', '.join(channels)}.")
    found = [places[key] for key in keys]
    if not found or len(set(found)) < len(found):
        raise MotoreegError(f"Name at least one channel, and each only once; got {wanted}.")
    return found
