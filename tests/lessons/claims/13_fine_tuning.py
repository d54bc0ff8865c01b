from copy import deepcopy

import numpy as np
import torch
from torch import nn

from motoreeg.analysis import paired
from motoreeg.training import training_step


def claims(lesson):
    assert lesson.moved[0.0003].max() < 10 and lesson.moved[0.015].mean() > 10 * lesson.moved[0.0003].mean()

    for track, unlabelled, csp in [("standard", 78, 66), ("rhythm", 64, 60)]:
        before, scores = lesson.no_labels[track], lesson.accuracy.loc[track]
        assert round(before.mean()) == unlabelled and round(scores["CSP from scratch", 28].mean()) == csp
        assert scores["EEGNet from scratch"].mean().max() < 55
        for method, n_labels in scores:
            gain = paired(scores[method, n_labels], before)
            assert "scratch" in method or abs(gain.mean) <= gain.margin, "no budget or method adds anything measurable"
    assert lesson.gains["rhythm"].mean(axis=1).idxmax() == 9 and lesson.no_labels["rhythm"][9] < 40

    by_rate = lesson.sweep.mean(axis=1)
    assert lesson.best_rate == 0.1 and by_rate[0.1] > by_rate[0.0003] + 25
    assert np.ptp(lesson.sweep.to_numpy(), axis=1).max() < np.ptp(by_rate) / 2, "the rate matters more than dropout"

    swapped, shuffled = (lesson.rescue.loc["standard", cap] for cap in ("swapped", "shuffled"))
    assert swapped["none"] < 35 and swapped["head"] > 65 and swapped["head"] > swapped["all"] + 5
    assert shuffled["spatial"] > max(shuffled["head"], shuffled["none"]) + 8
    assert lesson.rescue["rhythm", "swapped", "head"] > lesson.rescue["rhythm", "swapped", "none"] + 15

    final = {key: history.validation_loss.iloc[-1] for key, (_, history) in lesson.runs.items()}
    names = lesson.SCHEDULES
    assert max(final[name, 0.1] for name in names) < min(final[name, 0.015] for name in names)
    assert min(names, key=lambda name: final[name, 0.015]) == "constant"
    assert np.allclose(lesson.runs["restarts", 0.1][0], restarting_rate(np.arange(30), 0.1, 10))

    healthy, shifted, hot, six, cold, pulled = lesson.histories.values()
    assert healthy.validation_accuracy.iloc[-1] > 0.68 and pulled.validation_accuracy.iloc[-1] > 0.65
    assert shifted.loss.iloc[-1] < 0.62 and shifted.validation_accuracy.iloc[-1] < 0.5
    assert hot.validation_loss.max() > 3 and pulled.loss.min() > 5
    assert abs(six.loss[0] - np.log(6)) < 0.1 and np.allclose(cold.loss, np.log(2), atol=0.01)

    assert lesson.mismatch["off"] < 1e-4 and lesson.mismatch["on"] > 0.01
    plain = nn.Sequential(nn.Flatten(), nn.Linear(lesson.x[0].numel(), 2))  # no batch norm, no dropout
    whole, pieces = (lesson.gradient(plain, step) for step in (training_step, lesson.accumulating_step))
    assert (whole - pieces).norm() < 1e-4 * whole.norm()
    assert abs(lesson.losses["mixed"] - lesson.losses["full"]) < 0.1
    assert lesson.SummaryWriter is None or np.allclose(lesson.logged, lesson.history.loss)


def freeze(network, trained):
    for name, weight in network.named_parameters():
        weight.requires_grad = name.split(".")[0] in trained
    for name, part in network.named_children():
        part.train(name in trained)


def restarting_rate(steps, peak, period):
    return peak * np.cos(np.pi / 2 * (steps % period) / period) ** 2


def tuned_copy(network, x, y):
    network = deepcopy(network)
    for _ in range(5):
        training_step(network, torch.optim.SGD(network.parameters(), lr=0.1), x, y)
    return network


OTHER_ANSWERS = {"freeze": freeze, "restarting_rate": restarting_rate, "tuned_copy": tuned_copy}
