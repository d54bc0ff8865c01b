"""Trials a second in training, ours beside braindecode's EEGNet, in one process and one loop: make bench

It exits with 1 if a network misses its target. The networks take turns, and each keeps its best round, so that a busy
moment on the machine does not count against one of them.
"""

import sys
import time

import torch
from braindecode.models import EEGNet

import motoreeg as me
from motoreeg.training import train

SHAPES = [(64, 640, 160, 32), (62, 1500, 250, 16)]  # channels, samples, sampling rate, batch
TARGETS = {"eegnet": 10, "msc-t3am": 8, "msft": 5}  # times the speed of the peer
PEER, ROUNDS = "braindecode EEGNet", 3


def speed(network: torch.nn.Module, x: torch.Tensor, batch_size: int, epochs: int) -> float:
    """The first epoch warms up, and is not timed."""
    ends: list[float] = []
    y, note_time = torch.arange(len(x)) % 2, lambda _: ends.append(time.perf_counter())
    train(network, x, y, epochs=1 + epochs, batch_size=batch_size, callback=note_time, progress=False)
    return epochs * len(x) / (ends[-1] - ends[0])


def main() -> int:
    print(f"{torch.get_num_threads()} thread(s), torch {torch.__version__}")
    missed = False
    for n_channels, n_times, sfreq, batch_size in SHAPES:
        x = torch.randn(3 * batch_size, n_channels, n_times)
        networks = {name: me.models.build(name, n_channels, n_times, 2, sfreq) for name in TARGETS}
        networks[PEER] = EEGNet(n_chans=n_channels, n_times=n_times, n_outputs=2)
        best = dict.fromkeys(networks, 0.0)
        for name in ROUNDS * list(networks):
            best[name] = max(best[name], speed(networks[name], x, batch_size, epochs=1 if name == PEER else 10))
        for name, rate in best.items():
            slow = rate / best[PEER] < TARGETS.get(name, 0)
            shape = f"{n_channels} × {n_times}, batch {batch_size}"
            print(f"{shape:20} {name:20} {rate:6.0f} trials/s {rate / best[PEER]:5.1f}×{'  BELOW TARGET' * slow}")
            missed |= slow
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
