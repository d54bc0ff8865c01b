"""Which of a decoder's settings can work, alone and together."""

from numbers import Integral, Real
from typing import TYPE_CHECKING

from .. import models
from ..errors import MotoreegError, require_known
from .augmenting import AUGMENTATIONS
from .distillation import FORMS, Teaching
from .fitting import kind
from .loop import choose_device
from .recipe import recipe_of
from .schedules import SCHEDULES
from .transfer import METHODS

if TYPE_CHECKING:
    from .decoder import Decoder


def check(decoder: "Decoder") -> None:
    for name in ("options", "distill_options"):
        if not isinstance(value := getattr(decoder, name), dict | None):
            raise MotoreegError(f'{name} must be a dict, as in {{"name": value}}; got {value!r}.')
    model = kind(decoder)
    require_known("schedule", decoder.schedule, SCHEDULES)
    require_known("model", model, models.MODELS)
    for option in decoder.options or {}:
        require_known(f"option of {model}", option, models.options_of(model))
    choose_device(decoder.device)
    _check_numbers(decoder)
    if decoder.distill is not None:
        Teaching.of(decoder.distill, decoder.distill_options)
        require_known("network to distil into", model, models.NETWORKS)
    elif decoder.distill_options:
        raise MotoreegError(f"distill_options need a form of distillation too: one of {', '.join(FORMS)}.")
    if decoder.transfer is not None:
        require_known("transfer method", decoder.transfer, METHODS)
        require_known(f"network for {decoder.transfer}", model, models.NETWORKS)
    if decoder.distill and decoder.transfer:
        raise MotoreegError("distill and transfer each replace the training step. Use one of them.")
    for name in (augment := recipe_of(decoder)["augment"]):
        require_known("augmentation", name, AUGMENTATIONS)
        require_known(f"network for {name}", model, models.NETWORKS)
    if decoder.distill and "blend" in augment:
        raise MotoreegError('A teacher labels its own blends. Use distill="mixed", and leave "blend" out.')
    if decoder.average_last and decoder.validation:
        raise MotoreegError("average_last and validation both choose the final weights. Use one of them.")
    if decoder.patience is not None and not decoder.validation:
        raise MotoreegError("patience watches the validation loss, so it needs validation too, such as 0.2.")


def _check_numbers(decoder: "Decoder") -> None:
    counts = {"epochs": 1, "batch_size": 1, "members": 1, "patience": 1, "seed": 0, "average_last": 0}
    for name, least in counts.items():
        value = getattr(decoder, name)
        unset = value is None and name in ("epochs", "members", "patience")
        if not unset and not (isinstance(value, Integral) and least <= int(value) < 2**32):
            raise MotoreegError(f"{name} must be a whole number, {least} or more; got {value!r}.")
    rules = {
        "learning_rate": (lambda value: value > 0, "must be a number above 0, such as 0.003"),
        "weight_decay": (lambda value: value >= 0, "must be a number, 0 or more, such as 0.01"),
        "transfer_weight": (lambda value: value >= 0, "must be a number, 0 or more, such as 0.5"),
        "validation": (lambda value: 0 <= value < 1, "is a share, from 0 up to 1, such as 0.2"),
    }
    for name, (holds, rule) in rules.items():
        value = getattr(decoder, name)
        unset = value is None and name in ("learning_rate", "transfer_weight")
        if not unset and not (isinstance(value, Real) and holds(value)):
            raise MotoreegError(f"{name} {rule}; got {value!r}.")
