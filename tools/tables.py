"""What the scripts that make data/results share."""

import argparse
from typing import Any

import pandas as pd

import motoreeg as me
from motoreeg.analysis.folds import Fold, plan_folds
from motoreeg.analysis.running import run_folds
from motoreeg.files import RESULTS, ROOT, replacing

SCORES = ["seed", "subject", "n_trials", "accuracy", "kappa", "simulated", "used_target"]
SEEDS = (0, 1, 2)
FINISHED_FOLDS = ROOT / "build" / "folds"  # of all tables, so that a stopped `make results` goes on where it was


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", type=int, help="folds to run at once")
    parser.add_argument("--device", default="cpu", help="cpu (default), cuda or mps")
    return parser


class Table:
    """Scores by experiment, seed and subject."""

    def __init__(self, name: str, jobs: int | None = None, device: str = "cpu") -> None:
        self.path, self.jobs, self.device = RESULTS / f"{name}.csv", jobs, device
        self.rows: list[pd.DataFrame] = []
        self.waiting: list[tuple[dict, list[Fold], me.Trials]] = []

    def evaluate(self, columns: dict[str, Any], decoder: me.Decoder, trials: me.Trials, **splitting: Any) -> None:
        """Queue an evaluation. The `columns` say which experiment it is."""
        plans = plan_folds(decoder.set_params(device=self.device), trials, **splitting)
        self.waiting.append((columns, plans, trials))

    def run(self) -> list[pd.DataFrame]:
        """Work through the queue, which also lets go of its trials. Returns each evaluation's predictions."""
        work = [(fold, trials) for _, plans, trials in self.waiting for fold in plans]
        done = iter(run_folds(work, self.jobs, FINISHED_FOLDS, self.path.name))
        tables = [pd.concat([next(done) for _ in plans]) for _, plans, _ in self.waiting]
        for (columns, _, _), predictions in zip(self.waiting, tables, strict=True):
            self.add(predictions, **columns)
        self.waiting.clear()
        return tables

    def add(self, predictions: pd.DataFrame, **columns: Any) -> None:
        print(*columns.values(), me.score(predictions), flush=True)
        scores = me.analysis.scores_by(predictions, ["seed", "subject"]).reset_index().assign(**columns)
        self.rows.append(scores[list(dict.fromkeys([*columns, *SCORES]))].round(4))

    def finish(self) -> None:
        self.run()
        with replacing(self.path) as scratch:
            pd.concat(self.rows).to_csv(scratch, index=False)
