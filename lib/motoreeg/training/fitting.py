"""From a decoder's settings to its networks, and to the pieces that it plugs into the training loop."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd
from torch import Tensor, nn

from .. import models
from ..models.classical import CSPMu
from .augmenting import Augmentation
from .distillation import Committee, Distillation, Teaching
from .inputs import Layout
from .loop import Batch, Callback, choose_device, train, training_step
from .mirror import Mirror
from .recipe import recipe_of, stride
from .transfer import Transfer

if TYPE_CHECKING:
    from .decoder import Decoder

Step = Callable[..., float]


def kind(decoder: "Decoder") -> str:
    return recipe_of(decoder)["model"]


def build(decoder: "Decoder", layout: Layout, n_classes: int) -> nn.ModuleList:
    model, shape, options = kind(decoder), _shape(decoder, layout, n_classes), decoder.options or {}
    if model == "csp-mu":
        return nn.ModuleList([CSPMu(shape[0], n_classes, shape[3], **options).require_band(layout.band, shape[1])])
    if model in models.PIPELINES:
        return nn.ModuleList([models.PIPELINES[model](shape[0], n_classes, **options)])
    return nn.ModuleList(models.build(model, *shape, **options) for _ in range(recipe_of(decoder)["members"]))


def _shape(decoder: "Decoder", layout: Layout, n_classes: int) -> tuple[int, int, int, float]:
    step = stride(decoder, layout)
    return len(layout.channels), math.ceil(layout.n_times / step), n_classes, layout.sfreq / step


def _augmentation(decoder: "Decoder", member: nn.Module, mirror: Mirror | None) -> Augmentation | Mirror | None:
    names = recipe_of(decoder)["augment"]
    return Augmentation(mirror, names, len(member.get_parameter("classifier.weight"))) if names else mirror


def transfer_step(decoder: "Decoder", member: nn.Module, others: Tensor | None, mirror: Mirror | None) -> Step:
    """A step that pulls the features toward those of `others`, or the plain step if there are none."""
    if decoder.transfer is None or others is None:
        return training_step
    return Transfer(member, others, decoder.transfer, decoder.transfer_weight, _augmentation(decoder, member, mirror))


def distillation_step(decoder: "Decoder", layout: Layout, n_classes: int, teach: Callable) -> Step:
    """A step that consults EEGNet teachers, who see the same trials as the student."""
    teaching = Teaching.of(str(decoder.distill), decoder.distill_options)
    shape = _shape(decoder, layout, n_classes)
    teachers = [models.build("eegnet", *shape) for _ in range(teaching.teachers)]
    for teacher in [] if teaching.online else teachers:
        teach(teacher)
    return Distillation(Committee(teachers), teaching)


def train_member(
    decoder: "Decoder",
    member: nn.Module,
    x: Tensor,
    y: Tensor,
    validation: Batch | None,
    mirror: Mirror | None,
    step: Step = training_step,
    callback: Callback | None = None,
) -> pd.DataFrame:
    if isinstance(member, models.Pipeline):
        covs, labels = member.covariances(x.numpy()), y.numpy()
        member.fit(*(mirror.double(covs, labels) if mirror else (covs, labels)))
        return pd.DataFrame()
    return train(
        member.to(choose_device(decoder.device)),
        x,
        y,
        epochs=recipe_of(decoder)["epochs"],
        batch_size=decoder.batch_size,
        learning_rate=recipe_of(decoder)["learning_rate"],
        weight_decay=decoder.weight_decay,
        schedule=decoder.schedule,
        validation=validation,
        patience=decoder.patience,
        augment=_augmentation(decoder, member, mirror),
        step=step,
        average_last=decoder.average_last,
        callback=callback,
        progress=decoder.progress,
    )
