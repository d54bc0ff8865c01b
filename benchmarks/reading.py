"""Seconds and peak memory from a file to trials, for each format: python benchmarks/reading.py [FORMAT...]

"usual" is five minutes of 32 channels at 250 Hz, and "tenfold" is ten times as long. "hour" is 64 channels at 1 kHz,
kept at that rate, and must take under 30 s and 2 GB. Each file is read in a new process; its imports count for memory
but not for time.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from motoreeg.data.electrodes import PHYSIONET_CAP

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from writers import FORMATS, make_raw, write  # noqa: E402

SIZES = {"usual": (32, 250, 50), "tenfold": (32, 250, 500), "hour": (64, 1000, 600)}  # channels, rate, cues 6 s apart
READ = """
import sys, time
from motoreeg.data import read
start = time.process_time()
trials = read(sys.argv[1], {"T1": "left", "T2": "right", 1: "left", 2: "right"})
peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(len(trials), time.process_time() - start, int(peak) / 1000)
"""


def main() -> int:
    missed = False
    for size, (n_channels, sfreq, n_cues) in SIZES.items():
        raw = make_raw(0, PHYSIONET_CAP[:n_channels], sfreq, n_cues)
        for kind in [kind for kind in sys.argv[1:] or FORMATS if size != "hour" or kind in ("edf", "vhdr", "fif")]:
            with tempfile.TemporaryDirectory() as folder:
                printed = subprocess.check_output([sys.executable, "-c", READ, write(raw, folder, kind)], text=True)
            count, seconds, peak = map(float, printed.splitlines()[-1].split())
            bad = count != n_cues or seconds > 30 or peak > 2000
            print(f"{size:8} {kind:8} {seconds:5.1f} s {peak:6.0f} MB{'  MISSED' * bad}", flush=True)
            missed |= bad
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
