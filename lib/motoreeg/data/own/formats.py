"""A file of any format becomes an `mne.io.Raw`. The parsing is MNE's, pyxdf's, mne-bids' and pandas'."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

import mne
import numpy as np

from ...errors import MotoreegError
from .markers import annotate, tidy
from .tables import NotARecording, read_table
from .timing import time_jumps

TEXT = (".csv", ".tsv", ".txt")
BINARY = (
    ".edf",
    ".bdf",
    ".gdf",
    ".vhdr",
    ".ahdr",
    ".set",
    ".fif",
    ".fif.gz",
    ".xdf",
    ".xdfz",
    ".cnt",
    ".mff",
    ".cdt",
    ".nxe",
    ".nedf",
    ".lay",
    ".ns3",
    ".eeg",
)
LARGEST_FILE, LARGEST_WHOLE, MOST_VALUES, MOST_CHANNELS = 8e9, 2e9, 2e9, 1000

# MNE reads on after these warnings, and the lost part of the recording would go unnoticed.
_CUT_OFF = {
    ".edf": "Number of records from the header",
    ".bdf": "Number of records from the header",
    ".fif": "Invalid tag",
    ".vhdr": "outside data range",
}


def open_file(path: Path, sfreq: float | None) -> mne.io.BaseRaw:
    """Samples stay on the disk wherever the format allows."""
    suffix, size = path.suffix.lower(), path.stat().st_size
    limit = LARGEST_WHOLE if suffix in (*TEXT, ".xdf", ".xdfz", ".set") else LARGEST_FILE
    if size > limit:
        raise MotoreegError(
            f"{path.name} has {size / 1e9:.1f} GB, and the limit for {suffix} is {limit / 1e9:g}. Split it into runs."
        )
    if not size and path.is_file():
        raise (NotARecording if suffix in TEXT else MotoreegError)(f"{path.name} is empty. Copy or export it again.")
    if suffix in (".vhdr", ".set") and path.suffix != suffix:
        raise MotoreegError(
            f"MNE reads {path.name} only with its extension in lower case. Rename it to end in {suffix}."
        )
    with blaming(path.name) as complaints:
        if suffix in TEXT:
            raw = read_table(path, sfreq)
        elif suffix in (".xdf", ".xdfz"):
            raw = _read_xdf(path)
        elif root := _bids_root(path):
            bids = _extra("mne_bids")
            raw = bids.read_raw_bids(bids.get_bids_path_from_fname(path.absolute(), check=False).update(root=root))
        else:
            raw = mne.io.read_raw(path)
    if any(_CUT_OFF.get(suffix, "\0") in str(one.message) for one in complaints) and not _left_open(path):
        raise MotoreegError(f"{path.name} is cut off: it holds less than its header promises. Copy or export it again.")
    return raw


def require_size(name: str, raw: mne.io.BaseRaw) -> None:
    if len(raw.ch_names) > MOST_CHANNELS or len(raw.ch_names) * int(raw.n_times) > MOST_VALUES:
        raise MotoreegError(
            f"{name} has {len(raw.ch_names)} channels of {raw.n_times:,} samples. The limit is {MOST_CHANNELS} "
            f"channels and {MOST_VALUES:,.0f} values in all. Split it into runs."
        )


@contextmanager
def blaming(name: str) -> Iterator[list[warnings.WarningMessage]]:
    """Collect a reader's warnings, and turn whatever it raises on a broken file into an error that names the file."""
    try:
        with warnings.catch_warnings(record=True) as complaints, mne.use_log_level("warning"):
            warnings.simplefilter("always")
            yield complaints
    except (MotoreegError, MemoryError):
        raise
    except FileNotFoundError as error:
        missing = Path(error.filename).name if error.filename else error
        raise MotoreegError(f"{name} needs another file beside it, which is missing: {missing}") from None
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        if isinstance(error, ImportError) or "pip install" in cause or "could not be imported" in cause:
            raise MotoreegError(f"{name} needs a reader that is not installed: {cause}") from None
        raise MotoreegError(
            f"{name} cannot be read: it is damaged, cut off, or not what its extension says ({cause}). "
            "Export it again, as EDF, BrainVision or CSV."
        ) from error


def _extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        package = module.replace("_", "-")
        raise MotoreegError(f"Reading this format needs {package}. Install it with: pip install {package}") from None


def _left_open(path: Path) -> bool:
    """An EDF or BDF recorder that was never stopped leaves -1 as the length, and the file is still good."""
    with path.open("rb") as file:
        return file.read(244)[236:].strip() == b"-1"


def _bids_root(path: Path) -> Path | None:
    folders = path.absolute().parents[:4] if path.name.startswith("sub-") and path.stem.endswith("_eeg") else ()
    return next((folder for folder in folders if (folder / "dataset_description.json").is_file()), None)


def _read_xdf(path: Path) -> mne.io.RawArray:
    """The widest stream of type EEG, with the markers of every stream of text or of irregular numbers."""
    load = _extra("pyxdf").load_xdf
    streams, _ = load(path, jitter_break_threshold_seconds=0.25, jitter_break_threshold_samples=2, verbose=False)
    if not all("footer" in stream for stream in streams):
        raise MotoreegError(f"{path.name} is cut off: its streams have no end. Copy or export it again.")

    def about(stream: dict, key: str) -> str:
        return (stream["info"][key] or [""])[0] or ""

    filled = [stream for stream in streams if len(stream["time_stamps"])]
    signals = [stream for stream in filled if about(stream, "type").lower() in ("eeg", "exg")]
    if not signals:
        listed = ", ".join(f"{about(stream, 'name')!r} (type {about(stream, 'type')!r})" for stream in streams)
        raise MotoreegError(f"{path.name} has no stream of type EEG with samples in it. It has: {listed or 'none'}.")
    eeg = max(signals, key=lambda stream: stream["time_series"].shape[1])
    x, times = eeg["time_series"].T.astype(float), eeg["time_stamps"]
    try:
        channels = eeg["info"]["desc"][0]["channels"][0]["channel"]
        names, kinds = ([(channel.get(key) or [""])[0] or "" for channel in channels] for key in ("label", "type"))
    except (TypeError, IndexError, KeyError):
        channels, names, kinds = [], [], []
    if len(names) != len(x) or not all(names):
        names, kinds = [f"EEG {k + 1}" for k in range(len(x))], [""] * len(x)
    volts = any((channel.get("unit") or [""])[0] in ("V", "volts") for channel in channels[:1])
    x *= 1 if volts else 1e-6
    rate = float(about(eeg, "nominal_srate")) or round(1 / np.median(np.diff(times)))
    types = ["eeg" if kind.lower() in ("", "eeg", "exg") else "misc" for kind in kinds]
    raw = mne.io.RawArray(x, mne.create_info(names, rate, types))
    raw.info["temp"] = {"note": f"of {len(signals)} EEG streams, {about(eeg, 'name')!r} is read" * (len(signals) > 1)}

    markers = []
    for stream in filled:
        if about(stream, "channel_format") == "string" or (
            stream is not eeg and not float(about(stream, "nominal_srate"))
        ):
            places = np.searchsorted(times, stream["time_stamps"] - 0.5 / rate).clip(max=len(times) - 1)
            near = np.abs(times[places] - stream["time_stamps"]) < 1 / rate  # not in a gap, or beyond the EEG
            markers += [(k, tidy(row[0])) for k, row, ok in zip(places, stream["time_series"], near, strict=True) if ok]
    return annotate(raw, markers, [time_jumps(times)])
