import pytest
import torch
import torch.nn.functional as F

import motoreeg as me
from motoreeg.training import Mirror, choose_device, logits_of, train, training_step


def noise(n):
    return torch.randn(n, 3, 64), torch.arange(n) % 2


@pytest.fixture
def network():
    torch.manual_seed(0)
    return me.models.build("eegnet", 3, 64, 2, 80, dropout=0)


def test_every_trial_is_seen_once_an_epoch_and_none_alone(network):
    batches = []
    x, y = noise(33)
    train(network, x, y, epochs=1, augment=lambda *batch: batches.append(batch[0]) or batch)
    assert [len(batch) for batch in batches] == [17, 16]
    assert sorted(torch.cat(batches)[:, 0, 0].tolist()) == sorted(x[:, 0, 0].tolist())


def test_early_stopping_returns_to_the_best_epoch(network):
    seen, validation = [], noise(40)
    history = train(
        network, *noise(40), epochs=200, learning_rate=0.03, validation=validation, patience=4, callback=seen.append
    )
    assert len(history) == len(seen) == history.validation_loss.idxmin() + 1 + 4 < 200
    loss = F.cross_entropy(logits_of(network, validation[0]), validation[1])
    assert loss.item() == pytest.approx(history.validation_loss.min())


@pytest.mark.parametrize("epochs", [1, 5])
def test_a_loss_that_is_not_finite_stops_training_with_a_reason(network, epochs):
    with pytest.raises(me.MotoreegError, match="not finite.*learning rate"):
        train(network, *noise(8), epochs=epochs, learning_rate=1e36)


def test_weights_are_averaged_over_the_last_epochs(network):
    kept = []
    train(network, *noise(8), epochs=5, average_last=3, callback=lambda _: kept.append(network.spatial.weight.clone()))
    torch.testing.assert_close(network.spatial.weight, sum(kept[2:]) / 3)
    assert not torch.allclose(network.spatial.weight, kept[-1])


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [("constant", [1] * 6), ("cosine", [1, 0.933, 0.75, 0.5, 0.25, 0.067]), ("restarts", [1, 0.5] * 3)],
)
def test_the_rate_follows_its_schedule(toy, schedule, shares, monkeypatch):
    rates = []

    def note_rate(network, optimizer, x, y):
        rates.append(optimizer.param_groups[0]["lr"])
        return training_step(network, optimizer, x, y)

    monkeypatch.setattr("motoreeg.training.fitting.training_step", note_rate)
    me.Decoder("eegnet", epochs=6, learning_rate=0.01, schedule=schedule).fit(toy[:12])
    assert rates == pytest.approx([0.01 * share for share in shares], abs=1e-5)


@pytest.mark.parametrize("name", me.models.NETWORKS)
def test_mixed_precision_gives_nearly_the_same_answers_and_a_gradient(name):
    torch.manual_seed(0)
    network, (x, y) = me.models.build(name, 3, 64, 2, 80).eval(), noise(4)
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(x)
    F.cross_entropy(logits, y).backward()
    assert logits.dtype == torch.bfloat16 and all(weight.grad.isfinite().all() for weight in network.parameters())
    torch.testing.assert_close(logits.float(), network(x), atol=0.03, rtol=0)


def test_a_mirrored_trial_gets_the_mirrored_label():
    torch.manual_seed(0)
    x, y = torch.randn(200, 3, 4), torch.arange(200) % 3
    new_x, new_y = Mirror.of(["C3", "Cz", "C4"], ["left", "right", "feet"])(x, y)
    flipped = (new_x != x).flatten(1).any(dim=1)
    assert 70 < flipped.sum() < 130
    assert torch.equal(new_x[flipped], x[flipped].flip(1))
    assert torch.equal(new_y, torch.where(flipped, torch.tensor([1, 0, 2])[y], y))


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_the_fastest_device_is_chosen(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device().type == chosen
    with pytest.raises(me.MotoreegError, match=f"Choose from: auto, {chosen}"):
        choose_device("tpu")


@pytest.mark.parametrize("name", me.models.NETWORKS)
def test_a_training_batch_stays_on_its_device_and_in_float32(name):
    """PyTorch's data-free "meta" device refuses tensors that were left on the CPU, as a GPU would."""
    network = me.models.build(name, 3, 64, 2, 80).to("meta")
    x, y = Mirror([2, 1, 0], [1, 0])(*(part.to("meta") for part in noise(4)))
    loss = F.cross_entropy(network(x), y)
    loss.backward()
    assert (loss.device.type, loss.dtype) == ("meta", torch.float32)


@pytest.mark.skipif(choose_device().type == "cpu", reason="there is no GPU")
@pytest.mark.parametrize("name", me.models.NETWORKS)
def test_a_decoder_learns_on_the_gpu_and_repeats(toy, name):
    first, again = (me.Decoder(name, epochs=15, validation=0.25).fit(toy) for _ in range(2))
    assert first.score(toy) > 0.9
    assert first.predict_proba(toy) == pytest.approx(again.predict_proba(toy), abs=1e-3)
