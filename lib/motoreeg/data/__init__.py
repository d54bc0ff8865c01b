"""From recordings, real or simulated, to trials and the splits that keep them apart."""

from .download import fetch
from .electrodes import make_info
from .epoching import cut_epochs, make_trials
from .head import scalp_pattern, under
from .loading import load, load_files, load_raw, subjects_at_hand
from .own import Study, inspect, read
from .planting import plant
from .simulator import Simulation, simulate
from .splits import PROTOCOLS, choose_protocol, split
from .tasks import TASKS
from .trials import Trials

__all__ = [
    "PROTOCOLS",
    "TASKS",
    "Simulation",
    "Study",
    "Trials",
    "choose_protocol",
    "cut_epochs",
    "fetch",
    "inspect",
    "load",
    "load_files",
    "load_raw",
    "make_info",
    "make_trials",
    "plant",
    "read",
    "scalp_pattern",
    "simulate",
    "split",
    "subjects_at_hand",
    "under",
]
