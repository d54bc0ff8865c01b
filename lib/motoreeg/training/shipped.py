"""The decoders that ship with the course. None has seen subjects 1–4, which every learner has."""

from pathlib import Path
from typing import Any

from ..data.tasks import TRACKS
from ..errors import require_known
from ..files import CHECKPOINTS
from .decoder import Decoder

_STANDARD, _RHYTHM = (
    {"task": "left-right", "subjects": "5-18", "executed": True, **TRACKS[track]} for track in ("standard", "rhythm")
)
_SIX_CLASS = {"task": "six-class", "subjects": "5-8"}

# name → how `load` makes its trials, and the decoder's settings
SHIPPED: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "standard": (_STANDARD, {"model": "msc-t3am"}),
    "rhythm": (_RHYTHM, {"model": "msc-t3am"}),
    "six-class": (_SIX_CLASS, {"model": "msc-t3am"}),
    "six-class-distilled": (_SIX_CLASS, {"model": "msc-t3am", "distill": "online"}),
    "msft": (_STANDARD, {"model": "msft"}),
    "eegnet": (_STANDARD | {"sfreq": 80}, {"model": "eegnet"}),
    "eegnet-rhythm": (_RHYTHM | {"sfreq": 80}, {"model": "eegnet"}),
    "eegnet-unaligned": (_STANDARD | {"sfreq": 80}, {"model": "eegnet", "align": False}),
}


def pretrained(name: str = "standard", simulated: bool = False) -> Decoder:
    """A decoder trained on subjects 5–18, or for six classes on 5–8. `data/README.md` describes each."""
    return Decoder.load(pretrained_path(name, simulated))


def pretrained_path(name: str, simulated: bool) -> Path:
    require_known("shipped decoder", name, SHIPPED)
    model = SHIPPED[name][1]["model"]
    stem = name if name.startswith(model) else f"{model}_{name}"
    return CHECKPOINTS / f"{stem}_{'simulated' if simulated else 'real'}.safetensors"
