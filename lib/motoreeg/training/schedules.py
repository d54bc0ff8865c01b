"""How the learning rate changes from step to step."""

import math

from torch.optim import Optimizer, lr_scheduler

from ..errors import require_known

SCHEDULES = ("one-cycle", "cosine", "restarts", "constant")


def make_scheduler(schedule: str, optimizer: Optimizer, n_steps: int) -> lr_scheduler.LRScheduler:
    """The optimizer's own rate is the highest that any of them reaches."""
    require_known("schedule", schedule, SCHEDULES)
    match schedule:
        case "one-cycle":  # up for the first 30 % of the steps, then down
            return lr_scheduler.OneCycleLR(optimizer, optimizer.defaults["lr"], total_steps=n_steps)
        case "cosine":  # down from the start
            return lr_scheduler.CosineAnnealingLR(optimizer, n_steps)
        case "restarts":  # down three times, with a jump back to the top in between
            return lr_scheduler.CosineAnnealingWarmRestarts(optimizer, math.ceil(n_steps / 3))
    return lr_scheduler.ConstantLR(optimizer, factor=1)
