"""Accuracy of our networks and of braindecode's, trained the same way: .venv-peer/bin/python benchmarks/parity.py

Both sides go through `Decoder` and `evaluate`: left against right, two folds of real subjects, with their
executed trials for training. The trials are cut to 2 s at 80 Hz, or braindecode's side would take many hours.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import pandas as pd
import peers
from joblib import Parallel, delayed

import motoreeg as me

SIDES = ["ours", "braindecode"]


def run(trials: me.Trials, network: str, side: str, seed: int, epochs: int, device: str) -> dict:
    start = time.perf_counter()
    model = network if side == "ours" else peers.register(network)
    decoder = me.Decoder(model, epochs=epochs, seed=seed, device=device, progress=False)
    predictions = me.evaluate(decoder, trials, protocol="cross-subject", folds=2)
    return {
        "network": network,
        "side": side,
        "seed": seed,
        "accuracy": round(100 * (predictions.label == predictions.predicted).mean(), 2),
        "trials": len(predictions),
        "epochs": epochs,
        "device": device,
        "seconds": round(time.perf_counter() - start, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=peers.SAME, default=peers.SAME)
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    parser.add_argument("--subjects", default="1-18")
    parser.add_argument("--band", nargs=2, type=float, default=(8, 30), metavar="HZ")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time, each in its own process")
    parser.add_argument("--out", type=Path, help="a CSV file, which gains a row as each run ends")
    args = parser.parse_args()

    cut = {"band": tuple(args.band), "window": (0, 2), "sfreq": 80}
    trials = me.load("left-right", args.subjects, **cut, executed=True, simulated=False)
    wanted = product(range(args.seeds), args.models, SIDES)
    runs = (delayed(run)(trials, network, side, seed, args.epochs, args.device) for seed, network, side in wanted)
    rows = []
    for row in Parallel(args.jobs, return_as="generator_unordered")(runs):
        rows.append(row)
        print("{network:10} {side:12} seed {seed}  {accuracy:5.1f} %  {seconds:5.0f} s".format(**row), flush=True)
        if args.out:
            pd.DataFrame([row]).to_csv(args.out, mode="a", header=not args.out.exists(), index=False)
    table = pd.DataFrame(rows).pivot(index=["network", "side"], columns="seed", values="accuracy")
    print(table.assign(mean=table.mean(axis=1), sd=table.std(axis=1)).round(1).to_string())


if __name__ == "__main__":
    main()
