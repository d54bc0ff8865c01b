"""Remake data/results/models.csv: every model under one recipe, on the same folds and seeds.

Imagined left against right fist, real subjects 1–18, four folds of whole people; alignment, mirror and executed trials;
30 epochs, each at its default learning rate. Only a few also run on the literature track, which rewards the eyes.
LMDA-Net gets every second sample, which keeps the band, because it is by far the slowest.
"""

from tables import SEEDS, Table, make_parser

import motoreeg as me
from motoreeg.data.tasks import LITERATURE, TRACKS


def main() -> None:
    args = make_parser(__doc__).parse_args()
    table = Table("models", args.jobs, args.device)
    for track, preprocessing in (TRACKS | {"literature": LITERATURE}).items():
        trials = me.load("left-right", "1-18", **preprocessing, executed=True, simulated=False)
        for model in [None, *(me.models.MODELS if track in TRACKS else ("csp-lda", "eegnet"))]:
            for seed in SEEDS[:1] if model in me.models.PIPELINES else SEEDS:  # the pipelines draw nothing at random
                decoder = me.Decoder(model, seed=seed, decimate=True if model == "lmda" else None)
                table.evaluate({"track": track, "model": model or "default"}, decoder, trials)
    table.finish()


if __name__ == "__main__":
    main()
