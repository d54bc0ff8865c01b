"""Small recordings, and ways to write them in each format. The benchmarks use these too."""

import struct
from pathlib import Path

import mne
import numpy as np
import pandas as pd

CAP = ["Fp1", "Fp2", "C3", "Cz", "C4", "P3", "P4", "Oz"]
EVENTS = {"T1": "left", "T2": "right"}
FORMATS = ["edf", "bdf", "vhdr", "set", "fif", "xdf", "bids", "csv", "openbci"]


def make_raw(seed=0, channels=CAP, sfreq=128, n_cues=12, texts=("T1", "T2")):
    """Noise with a cue every 6 s from 2 s on, after which a 10 Hz rhythm rises at C3 or at C4 by turns."""
    times = np.arange(round((6 * n_cues + 4) * sfreq)) / sfreq
    x = 10 * np.random.default_rng(seed).standard_normal((len(channels), len(times)))
    onsets = 2 + 6 * np.arange(n_cues)
    for k, onset in enumerate(onsets):
        during = slice(round(onset * sfreq), round((onset + 4) * sfreq))
        x[(2 + 2 * (k % 2)) % len(x), during] += 15 * np.sin(20 * np.pi * times[during])
    x *= 1e-6
    raw = mne.io.RawArray(x, mne.create_info(list(channels), sfreq, "eeg"), verbose="error")
    return raw.set_annotations(mne.Annotations(onsets, 0, [texts[k % len(texts)] for k in range(n_cues)]))


def as_table(raw):
    table = pd.DataFrame(1e6 * raw.get_data().T, columns=raw.ch_names).round(4)
    table.insert(0, "time", raw.times)
    table["marker"] = ""
    table.loc[np.round(raw.annotations.onset * raw.info["sfreq"]).astype(int), "marker"] = list(
        raw.annotations.description
    )
    return table


def write(raw, folder, kind, name="run"):
    """Returns what to read. OpenBCI's markers are numbers, so there "T1" becomes 1."""
    path = Path(folder, f"{name}.{'txt' if kind == 'openbci' else kind}")
    path.parent.mkdir(parents=True, exist_ok=True)
    if kind == "fif":
        raw.save(path, verbose="error")
    elif kind == "csv":
        as_table(raw).to_csv(path, index=False)
    elif kind == "openbci":
        table = as_table(raw).rename(columns={"time": "Sample Index", "marker": "Marker Channel"})
        table["Sample Index"], table["Accel Channel 0"] = np.arange(len(table)) % 256, 0.04
        table["Marker Channel"] = table["Marker Channel"].str[1:].replace("", "0")
        path.write_text(f"%OpenBCI Raw EXG Data\n%Sample Rate = {raw.info['sfreq']:g} Hz\n")
        table.to_csv(path, mode="a", index=False)
    elif kind == "xdf":
        _write_xdf(raw, path)
    elif kind == "bids":
        import mne_bids

        codes = {text: k + 1 for k, text in enumerate(sorted(set(raw.annotations.description)))}
        place = mne_bids.BIDSPath("07", task="imagery", run=2, root=path)
        mne_bids.write_raw_bids(raw, place, event_id=codes, allow_preload=True, format="BrainVision", verbose="error")
    else:
        raw.export(path, verbose="error")
    return path


def _write_xdf(raw, path):
    def chunk(tag, content):
        return struct.pack("<BQH", 8, len(content) + 2, tag) + content

    def stream(number, kind, rate, form, names, count, samples):
        labels = "".join(f"<channel><label>{name}</label></channel>" for name in names)
        header = (
            f"<info><name>{kind}</name><type>{kind}</type><channel_count>{len(names)}</channel_count><nominal_srate>"
            f"{rate}</nominal_srate><channel_format>{form}</channel_format><desc><channels>{labels}</channels></desc></info>"
        )
        parts = {
            2: header.encode(),
            3: struct.pack("<BQ", 8, count) + samples,
            4: struct.pack("<dd", 500, 0),
            6: b"<info><n>1</n></info>",
        }
        return b"".join(chunk(tag, struct.pack("<I", number) + part) for tag, part in parts.items())

    rows = np.empty(raw.n_times, [("size", "u1"), ("time", "<f8"), ("x", "<f4", len(raw.ch_names))])
    rows["size"], rows["time"], rows["x"] = 8, 500 + raw.times, 1e6 * raw.get_data().T
    notes = [(one["onset"], one["description"].encode()) for one in raw.annotations]
    markers = b"".join(struct.pack("<BdBB", 8, 500 + onset, 1, len(text)) + text for onset, text in notes)
    path.write_bytes(
        b"XDF:"
        + chunk(1, b"<info><version>1.0</version></info>")
        + stream(1, "EEG", raw.info["sfreq"], "float32", raw.ch_names, len(rows), rows.tobytes())
        + stream(2, "Markers", 0, "string", ["cue"], len(notes), markers)
    )
