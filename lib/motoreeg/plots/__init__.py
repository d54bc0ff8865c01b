"""Functions that take data and return a figure, all in one style. Those with `ax` draw there if it is given."""

from .cap import cap_3d
from .diagrams import flow, network
from .erd import class_spectra, erd_maps
from .results import accuracies, confusion, learning_curves
from .signals import scalp, spectrum, time_frequency, traces
from .style import CUE, GREY, PALETTE, canvas, colour, figure, stamp, use_style

__all__ = [
    "CUE",
    "GREY",
    "PALETTE",
    "accuracies",
    "canvas",
    "cap_3d",
    "class_spectra",
    "colour",
    "confusion",
    "erd_maps",
    "figure",
    "flow",
    "learning_curves",
    "network",
    "scalp",
    "spectrum",
    "stamp",
    "time_frequency",
    "traces",
    "use_style",
]
