"""Knowing a recording again by its samples, though it was renamed, cropped or saved in another format."""

import zlib

import numpy as np
from scipy.signal import find_peaks


def fingerprint(trace: np.ndarray, sfreq: float) -> str:
    """A code for each run of seven steep rises in one channel, made from the numbers of samples between them."""
    rises = find_peaks(np.nan_to_num(np.diff(trace), posinf=0, neginf=0), distance=max(1, sfreq / 4))[0]
    gaps = np.diff(rises).astype("<i4")
    patterns = [gaps[k : k + 6] for k in range(len(gaps) - 5) if len(set(gaps[k : k + 6])) > 3]  # not a steady beat
    codes = [zlib.crc32(pattern.tobytes()) for pattern in patterns] or [zlib.crc32(trace.tobytes())]
    return " ".join(f"{code:08x}" for code in codes)


def overlap(codes: set[str], other_codes: set[str]) -> bool:
    """Whether two fingerprints, split into their codes, share more than luck allows."""
    return len(codes & other_codes) >= 0.1 * min(len(codes), len(other_codes))
