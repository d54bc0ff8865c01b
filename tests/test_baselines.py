"""The baselines' shortcuts against the long way round. test_parity.py compares whole networks with braindecode's."""

import pytest
import torch
import torch.nn.functional as F
from hypothesis import example, given
from hypothesis import strategies as st

from motoreeg import models
from motoreeg.models.baseline_layers import AveragePool, Dropout, MaxPool, TemporalSpatialConv, attend


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def assert_same_with_gradients(ours, direct, inputs):
    torch.testing.assert_close(ours, direct, atol=1e-4, rtol=1e-4)
    upstream = torch.randn_like(direct)
    gradients = (torch.autograd.grad(out, inputs, upstream) for out in (ours, direct))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@example(channels=40, length=16, extra=0)
@example(channels=40, length=25, extra=200)
@given(channels=st.sampled_from([1, 3, 40]), length=st.integers(1, 30), extra=st.integers(0, 200))
def test_the_folded_kernel_is_a_temporal_and_then_a_spatial_convolution(channels, length, extra):
    layer, x = TemporalSpatialConv(channels, 4, length), torch.randn(2, channels, length + extra, requires_grad=True)
    # On some CPUs PyTorch's float32 conv2d gets the gradient wrong when the kernel is as long as the signal.
    filtered = F.conv2d(x[:, None].double(), layer.temporal[:, None, None].double())
    direct = F.conv2d(filtered, layer.spatial[..., None].double())[:, :, 0].float()
    assert_same_with_gradients(layer(x), direct, [x, *layer.parameters()])


@given(stride=st.integers(1, 15), overlap=st.integers(1, 5), extra=st.integers(0, 50))
def test_pooling_in_two_steps_is_pooling_long_windows(stride, overlap, extra):
    x = torch.randn(2, 3, stride * overlap + extra, requires_grad=True)
    assert_same_with_gradients(AveragePool(stride, overlap)(x), F.avg_pool1d(x, stride * overlap, stride), [x])


@given(length=st.integers(1, 5), extra=st.integers(0, 20))
def test_max_pooling_is_pytorchs(length, extra):
    x = torch.randn(2, 3, length + extra, requires_grad=True)
    assert_same_with_gradients(MaxPool(length)(x), F.max_pool1d(x, length), [x])


def test_convolving_by_fft_survives_mixed_precision():
    layer, x = TemporalSpatialConv(40, 4, 16), torch.randn(2, 40, 100)
    with torch.autocast("cpu", torch.bfloat16):
        rough = layer(x)
    torch.testing.assert_close(rough.float(), layer(x), atol=0.05, rtol=0)


@pytest.mark.parametrize("p", [0, 0.3, 0.5, 0.65, 1])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(p):
    layer, x = Dropout(p), torch.ones(401, 499)
    out = layer(x)
    dropped = (out == 0).flatten()
    assert dropped.float().mean() == pytest.approx(p, abs=0.005)
    assert (dropped[1:] & dropped[:-1]).float().mean() == pytest.approx(p * p, abs=0.005)
    assert torch.allclose(out[out != 0] * (1 - p), torch.tensor(1.0))
    assert torch.equal(layer.eval()(x), x)


@pytest.mark.parametrize("dropout", [None, Dropout(0), Dropout(0.5).eval()])
def test_attend_is_scaled_dot_product_attention(dropout):
    x = torch.randn(2, 7, 3 * 8, requires_grad=True)
    heads = F.scaled_dot_product_attention(*(part.unflatten(-1, (2, 4)).transpose(1, 2) for part in x.chunk(3, -1)))
    assert_same_with_gradients(attend(x, 2, dropout), heads.transpose(1, 2).flatten(2), [x])


def test_lmda_in_training_is_the_network_of_its_paper_with_all_four_batch_norms():
    network, x = models.build("lmda", 5, 100, 3, 100, dropout=0).double(), 1000 * torch.randn(4, 5, 100).double()
    temporal, spatial = network.temporal, network.spatial

    def norm(x, learned=None):
        return F.batch_norm(x, None, None, *(learned.parameters() if learned else ()), training=True, eps=1e-12)

    temporal.norm.eps = network.pool[0].eps = 1e-12
    h = x[:, None] * temporal.channel_attention[:, :, None]  # (batch, depth, channel, time)
    h = norm(F.conv2d(h, temporal.pointwise[..., None, None]))
    h = F.gelu(norm(F.conv2d(h, temporal.kernels[:, None, None], groups=24), temporal.norm))
    scores = F.conv2d(h.mean(dim=2)[:, None], spatial.depth_attention.weight[..., None], padding=(3, 0))
    h = h * 24 * scores.softmax(dim=2).transpose(1, 2)
    h = norm(F.conv2d(h, spatial.pointwise[..., None, None]))
    h = F.gelu(norm(F.conv2d(h, spatial.filters[:, None, :, None], groups=9), network.pool[0]))
    paper = network.classifier(F.avg_pool2d(h, (1, 2)).flatten(1))
    assert_same_with_gradients(network(x), paper, list(network.parameters()))


@pytest.mark.parametrize("name", models.NETWORKS)
@pytest.mark.parametrize("sfreq", [100, 128, 160, 250, 512, 1000])
def test_one_second_is_enough_at_any_rate_and_the_classifier_gets_flat_features(name, sfreq):
    network, seen = models.build(name, 2, sfreq, 3, sfreq), []
    network.classifier.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs))
    assert network(torch.randn(2, 2, sfreq)).shape == (2, 3)
    assert [features.shape for features in seen] == [(2, network.classifier.weight.shape[1])]
