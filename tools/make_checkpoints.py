"""Remake data/checkpoints, or only the named decoders: python tools/make_checkpoints.py [NAME...]"""

import sys

import motoreeg as me
from motoreeg.training.shipped import SHIPPED, pretrained_path


def main() -> None:
    for simulated in (False, True):
        for name in sys.argv[1:] or SHIPPED:
            path, (loading, settings) = pretrained_path(name, simulated), SHIPPED[name]
            trials = me.load(**loading, simulated=simulated)
            me.Decoder(**settings, seed=0, device="cpu").fit(trials).save(path)


if __name__ == "__main__":
    main()
