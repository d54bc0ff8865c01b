"""From a decoder's settings to its networks, and to the pieces that it plugs into the training loop."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd
from torch import Tensor, nn

from .. import models
from ..signal import covariances
from .distillation import Committee, Distillation, Teaching
from .inputs import Layout
from .loop import Batch, Callback, choose_device, train, training_step
from .mirror import Mirror
from .transfer import Transfer

if TYPE_CHECKING:
    from .decoder import Decoder

BEST_MODEL, BEST_MEMBERS = "eegnet", 3
Step = Callable[..., float]


def kind(decoder: "Decoder") -> str:
    return BEST_MODEL if decoder.model is None else decoder.model


def n_members(decoder: "Decoder") -> int:
    if kind(decoder) in models.PIPELINES:
        return 1  # they have no random start, so a second would only repeat the first
    return decoder.members or (BEST_MEMBERS if decoder.model is None else 1)


def build(decoder: "Decoder", layout: Layout, n_classes: int) -> nn.ModuleList:
    model, n_channels, options = kind(decoder), len(layout.channels), decoder.options or {}
    if model in models.PIPELINES:
        return nn.ModuleList([models.PIPELINES[model](n_channels, n_classes, **options)])
    shape = n_channels, layout.n_times, n_classes, layout.sfreq
    return nn.ModuleList(models.build(model, *shape, **options) for _ in range(n_members(decoder)))


def transfer_step(decoder: "Decoder", member: nn.Module, others: Tensor | None, mirror: Mirror | None) -> Step:
    """A step that pulls the features toward those of `others`, or the plain step if there are none."""
    if decoder.transfer is None or others is None:
        return training_step
    return Transfer(member, others, decoder.transfer, decoder.transfer_weight, mirror)


def distillation_step(decoder: "Decoder", layout: Layout, n_classes: int, teach: Callable) -> Step:
    """A step that consults EEGNet teachers, who see the same trials as the student."""
    teaching = Teaching.of(str(decoder.distill), decoder.distill_options)
    shape = len(layout.channels), layout.n_times, n_classes, layout.sfreq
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
        covs, labels = covariances(x.numpy()), y.numpy()
        member.fit(*(mirror.double(covs, labels) if mirror else (covs, labels)))
        return pd.DataFrame()
    return train(
        member.to(choose_device(decoder.device)),
        x,
        y,
        epochs=decoder.epochs,
        batch_size=decoder.batch_size,
        learning_rate=decoder.learning_rate,
        weight_decay=decoder.weight_decay,
        schedule=decoder.schedule,
        validation=validation,
        patience=decoder.patience,
        augment=mirror,
        step=step,
        average_last=decoder.average_last,
        callback=callback,
        progress=decoder.progress,
    )
