from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import make_toy

import motoreeg as me
from motoreeg.training import recipe, seeded
from motoreeg.training.augmenting import blend_with_labels, crop, gap


def test_a_blends_label_has_the_shares_of_its_power():
    with seeded(0):
        x, labels = blend_with_labels(torch.eye(200)[:, :, None], torch.arange(200), 200)
    torch.testing.assert_close(x[..., 0].square(), labels)
    assert 0.5 <= labels.diagonal().min() < 0.55 and labels.diagonal().max() > 0.95


def test_a_gap_is_one_stretch_on_every_channel_and_favours_no_moment():
    with seeded(0):
        blank = gap(torch.ones(4000, 2, 100)) == 0
    assert blank[:, 0].equal(blank[:, 1]) and blank[:, 0].sum(dim=1).max() == 40
    assert (blank[:, 0].int().diff().abs().sum(dim=1) <= 2).all()
    assert blank[:, 0].float().mean(dim=0).numpy() == pytest.approx(0.4 / 1.4, abs=0.025)


def test_a_crop_moves_the_trial_a_little_either_way():
    click = torch.eye(100)[50].view(1, 1, 100)
    with seeded(0):
        assert {crop(click).argmax().item() for _ in range(200)} == set(range(45, 56))


@pytest.mark.parametrize(
    ("sfreq", "band", "n_times", "kept"),
    [
        (160, (8, 30), 640, 320),
        (160, (0.5, 40), 640, 640),
        (160, (0.5, 4), 641, 321),
        (160, None, 640, 640),
        (160, (8, 30), 100, 100),
        (1000, (8, 30), 2000, 154),
    ],
)
def test_the_default_drops_only_samples_that_the_band_does_not_need(sfreq, band, n_times, kept):
    trials = replace(make_toy(subjects=1, n_times=n_times), sfreq=sfreq, band=band)
    assert me.Decoder(epochs=1, members=1).fit(trials).inputs(trials).shape[-1] == kept
    assert me.Decoder("eegnet", epochs=1).fit(trials).inputs(trials).shape[-1] == n_times


def test_a_saved_default_opens_the_same_after_the_best_recipe_has_changed(tmp_path, monkeypatch):
    trials = replace(make_toy(subjects=2), sfreq=160.0)
    decoder = me.Decoder(epochs=2, device="cpu").fit(trials)
    decoder.save(tmp_path / "d")
    monkeypatch.setattr(recipe, "BEST", recipe.PLAIN | {"model": "msft"})
    loaded = me.Decoder.load(tmp_path / "d")
    assert loaded.name == "eegnet-x3+gap+blend"
    np.testing.assert_array_equal(loaded.predict_proba(trials), decoder.predict_proba(trials))


@pytest.mark.parametrize("settings", [{}, {"transfer": "mmd"}, {"distill": "mixed"}, {"augment": "crop"}])
def test_the_default_learns_beside_each_other_piece(toy, settings):
    known, new = toy[toy.meta.subject < 4], toy[toy.meta.subject == 4]
    assert me.Decoder(epochs=20, members=1, **settings).fit(known, target=new).score(new) > 0.85


def test_csp_mu_reads_its_own_band_and_no_other(toy):
    inside, outside = (me.Decoder("csp-mu", options={"band": band}) for band in [(9, 12), (18, 30)])
    assert me.score(me.evaluate(inside, toy)).accuracy > 0.95 and me.score(me.evaluate(outside, toy)).accuracy < 0.75


@pytest.mark.parametrize(
    ("settings", "band", "cause"),
    [
        ({"model": "csp-mu"}, (0.5, 4), "these trials hold 0.5–4 Hz"),
        ({"model": "csp-lda", "augment": ["gap"]}, None, "network for gap"),
        ({"augment": ["mixup"]}, None, "crop, gap, blend"),
        ({"augment": ["blend"], "distill": "online"}, None, "labels its own blends"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(toy, settings, band, cause):
    with pytest.raises(me.MotoreegError, match=cause):
        me.Decoder(**settings).fit(replace(toy, band=band))


@pytest.mark.parametrize(
    ("settings", "used"),
    [
        ({}, 3e-3),
        ({"model": "eegnet"}, 3e-3),
        ({"model": "conformer"}, 5e-4),
        ({"model": "conformer", "learning_rate": 0.01}, 0.01),
        ({"model": "msft"}, 3e-3),
        ({"model": "msft", "options": {"preset": "paper"}}, 3e-4),
        ({"model": "msc-t3am", "options": {"preset": "paper"}}, 3e-3),
    ],
)
def test_a_network_trains_at_its_own_rate_and_is_tuned_at_a_tenth(toy, monkeypatch, tmp_path, settings, used):
    rates, optimizer = [], torch.optim.AdamW

    def watched(weights, rate, **options):
        rates.append(rate)
        return optimizer(weights, rate, **options)

    monkeypatch.setattr(torch.optim, "AdamW", watched)
    me.Decoder(**settings, epochs=1, members=1).fit(toy[:36]).save(tmp_path / "decoder")
    me.Decoder.load(tmp_path / "decoder").fine_tuned(toy[:12])
    assert rates == pytest.approx([used, used / 10])
