import math

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from pyriemann.spatialfilters import CSP
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

import motoreeg as me
from motoreeg import models

pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same'")


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.mark.parametrize("name", models.NETWORKS)
@pytest.mark.parametrize(
    ("channels", "times", "classes", "sfreq"),
    [(64, 640, 2, 160), (62, 1500, 6, 250), (1, 80, 2, 160), (3, 333, 4, 128)],
)
def test_networks_size_themselves_and_every_weight_learns(name, channels, times, classes, sfreq):
    network = models.build(name, channels, times, classes, sfreq)
    logits = network(torch.randn(3, channels, times))
    assert logits.shape == (3, classes)
    F.cross_entropy(logits, torch.tensor([0, 1, 0])).backward()
    assert all(weight.grad is not None and weight.grad.isfinite().all() for weight in network.parameters())


@pytest.mark.parametrize("name", models.NETWORKS)
@given(times=st.integers(1, 200), sfreq=st.sampled_from([20, 128, 160, 500]))
def test_a_window_either_works_or_is_refused_when_the_network_is_built(name, times, sfreq):
    try:
        network = models.build(name, 2, times, 2, sfreq)
    except me.MotoreegError as error:
        assert f"{times} samples is too short" in str(error) and times < max(32, sfreq / 2)
    else:
        assert network(torch.randn(1, 2, times)).isfinite().all()


@given(length=st.integers(1, 40), times=st.integers(1, 90))
def test_the_fft_filter_is_a_convolution(length, times):
    layer, x = models.TemporalFilter(2, length, share=3), torch.randn(2, 6, times, requires_grad=True)
    direct = F.conv1d(x, layer.weight.repeat_interleave(3, 0)[:, None], padding="same", groups=6)
    torch.testing.assert_close(layer(x), direct, atol=1e-5, rtol=1e-4)
    upstream = torch.randn_like(direct)
    ours, theirs = (torch.autograd.grad(out, [x, layer.weight], upstream) for out in (layer(x), direct))
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-4)


def test_mixing_first_is_the_function_that_eegnets_paper_describes():
    network, x = models.build("eegnet", 5, 128, 2, 80), torch.randn(4, 5, 128)
    every_electrode_filtered = F.conv2d(x[:, None], network.temporal.weight[:, None, None], padding="same")
    paper = F.conv2d(every_electrode_filtered, network.spatial.filters[:, None, :, None], groups=8)[:, :, 0]
    torch.testing.assert_close(network.temporal(network.spatial(x)), paper, atol=1e-5, rtol=1e-4)


def test_max_norm_shortens_only_long_filters():
    layer = models.SpatialFilter(2, 2)
    layer.weight.data = torch.tensor([[3.0, 4.0], [0.3, 0.4]])
    torch.testing.assert_close(layer.filters, torch.tensor([[0.6, 0.8], [0.3, 0.4]]))


def test_spatial_attention_weights_the_electrodes_and_then_sums_them():
    layer, x = models.SpatialAttention(3, 2), torch.randn(4, 3, 5)
    layer.attention.data = torch.randn(2, 3)
    weighted = layer.attention[None, :, :, None] * x[:, None]  # (batch, filter, channel, time)
    two_steps = F.conv2d(weighted, layer.depthwise.filters[:, None, :, None], groups=2)[:, :, 0]
    torch.testing.assert_close(layer(x), two_steps)


def test_the_gate_equals_its_equation():
    gate = models.Gate3D(2, length=1)
    for name, weight in gate.named_parameters():
        weight.data.fill_(0.0 if "bias" in name else 1.0)
    x = torch.tensor([[[0.1, 0.3], [0.2, 0.6]]])
    filter_weight, time_weight = 0.2 + 0.4, torch.tensor([0.3, 0.9])
    torch.testing.assert_close(gate(x), x * (1 + torch.sigmoid(filter_weight + time_weight)))


def test_filter_attention_equals_its_equation():
    layer = models.FilterAttention(2)
    layer.load_state_dict(
        {
            "squeeze.weight": torch.tensor([[1.0, -1]]),
            "squeeze.bias": torch.zeros(1),
            "excite.weight": torch.tensor([[2.0], [-1]]),
            "excite.bias": torch.tensor([0, 0.5]),
        }
    )
    x = torch.tensor([[[2.0, 6], [1, 1]], [[1, 1], [2, 6]]])  # the means differ by 3, then by −3, which ReLU cuts off
    assert layer(x).tolist() == [[[6], [-2.5]], [[0], [0.5]]]


def test_temporal_attention_equals_its_equation():
    layer = models.TemporalAttention(2, length=3)
    for name, weight in layer.named_parameters():
        weight.data.fill_(0.0 if "bias" in name else 1.0)
    x = torch.tensor([[[1.0, 0, 0, -1], [2, 0, 0, 0]]])
    cut = math.exp(-1) - 1  # ELU of −1
    torch.testing.assert_close(layer(x), torch.tensor([[[3, 3, math.exp(cut) - 1, math.exp(cut) - 1]]]))


def test_a_block_adds_each_part_to_its_input_and_then_normalises():
    block, x = models.MSCBlock(8, 2, (3,), dropout=0), torch.randn(2, 5, 8)
    halfway = F.layer_norm(x + block.attention(x), [8])
    torch.testing.assert_close(block(x), F.layer_norm(halfway + block.feed_forward(halfway), [8]))


@pytest.mark.parametrize("preset", ["laptop", "paper"])
@pytest.mark.parametrize(
    ("switch", "gone"),
    [
        ("spatial_attention", "spatial_attention.attention"),
        ("filter_attention", "gate.filter_attention"),
        ("temporal_attention", "gate.temporal_attention"),
        ("gate", "gate."),
        ("multi_scale", "multi_scale"),
        ("n_blocks", "blocks."),
    ],
)
def test_each_part_of_msc_t3am_can_be_switched_off_alone(preset, switch, gone):
    whole, less = (models.build("msc-t3am", 4, 320, 3, preset=preset, **options) for options in ({}, {switch: False}))
    kept = [tuple(weight.shape) for name, weight in whole.named_parameters() if gone not in name]
    assert [tuple(weight.shape) for weight in less.parameters()] == kept != [w.shape for w in whole.parameters()]
    assert less(torch.randn(2, 4, 320)).shape == (2, 3)


def test_the_paper_preset_has_the_papers_shapes():
    network = models.build("msc-t3am", 62, 1500, 6, 250, preset="paper")
    layers = ["spatial_attention", "gate.sigmoid", "blocks.2.attention.softmax", "classifier"]
    shapes = [out.shape[1:] for out in me.analysis.read_out(network, torch.randn(2, 62, 1500), layers).values()]
    assert shapes == [(16, 1500), (16, 1500), (4, 150, 150), (6,)]
    assert [scale.depthwise.shape[-1] for scale in network.blocks[0].attention.multi_scale.scales] == [25, 75]
    assert network.gate.temporal_attention.look_around.weight.shape == (8, 1, 25)


def test_msc_attention_is_scaled_dot_product_attention_on_convolved_keys():
    layer, x = models.MSCAttention(8, 2, (3, 7)), torch.randn(2, 10, 8)
    parts = layer.query(x), layer.multi_scale(layer.key(x)), layer.value(x)
    heads = F.scaled_dot_product_attention(*(part.view(2, 10, 2, 4).transpose(1, 2) for part in parts))
    torch.testing.assert_close(layer(x), layer.merge(heads.transpose(1, 2).flatten(2)))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_csp_lda_as_arrays_equals_the_scikit_learn_pipeline(toy, n_classes):
    covs, y = me.signal.covariances(toy.x), np.arange(len(toy)) % n_classes
    ours = models.CSPLDA(5, n_classes, n_filters=4).fit(covs, y)
    theirs = make_pipeline(CSP(4), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")).fit(covs, y)
    np.testing.assert_allclose(ours(torch.tensor(toy.x)).softmax(1), theirs.predict_proba(covs), atol=1e-8)


@pytest.mark.parametrize("c", [0.01, 1.0])
def test_the_tangent_pipeline_minimises_c_times_the_loss_plus_the_penalty(toy, c):
    covs = me.signal.covariances(toy.x)
    fitted = models.Tangent(5, 2, c).fit(covs, toy.y)
    misses = toy.y - fitted(torch.tensor(toy.x)).softmax(1)[:, 1].numpy()
    np.testing.assert_allclose(fitted.weight[1], c * misses @ fitted.features(covs), atol=0.02)  # the gradient is 0


def test_building_names_the_choices():
    with pytest.raises(me.MotoreegError, match="Choose from: eegnet, msc-t3am"):
        models.build("resnet", 4, 640, 2)
    with pytest.raises(me.MotoreegError, match="not a network"):
        models.build("csp-lda", 4, 640, 2)
