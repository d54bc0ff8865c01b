"""What the settings that were left at None stand for: the best recipe, or with a model named, a plain one."""

from typing import TYPE_CHECKING, Any

from ..models import PIPELINES
from .inputs import Layout

if TYPE_CHECKING:
    from .decoder import Decoder

PLAIN = {"members": 1, "epochs": 30, "learning_rate": 3e-3, "augment": (), "decimate": False}
BEST = PLAIN | {"model": "eegnet", "members": 3, "epochs": 60, "augment": ("gap", "blend"), "decimate": True}
# By model and preset. At the plain rate these large transformers can fail to fit even their training trials.
OWN_RATES = {("conformer", ""): 5e-4, ("msft", "paper"): 3e-4}


def recipe_of(decoder: "Decoder") -> dict[str, Any]:
    usual = BEST if decoder.model is None else PLAIN
    if rate := OWN_RATES.get((str(decoder.model), str((decoder.options or {}).get("preset", "")))):
        usual = usual | {"learning_rate": rate}
    recipe = usual | {name: value for name in BEST if (value := getattr(decoder, name)) is not None}
    if isinstance(recipe["augment"], str):
        recipe["augment"] = (recipe["augment"],)
    if decoder.distill and decoder.augment is None:
        recipe["augment"] = ()  # a teacher labels blends of its own
    if recipe["model"] in PIPELINES:
        recipe["members"] = 1  # they have no random start, so a second would only repeat the first
    return recipe


def stride(decoder: "Decoder", layout: Layout) -> int:
    """With `decimate`, the model gets one sample in this many: at least 2.5 a cycle of the band's top, or of 30 Hz."""
    if layout.band is None or not recipe_of(decoder)["decimate"]:
        return 1
    return max(1, min(int(layout.sfreq / (2.5 * max(layout.band[1], 30))), layout.n_times // 64))
