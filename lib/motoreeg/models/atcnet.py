"""ATCNet (Altaheri et al., 2023): EEGNet's start, then attention and causal convolutions on sliding windows."""

import torch
import torch.nn.functional as F
from einops import rearrange
from jaxtyping import Float
from torch import Tensor, nn

from .baseline_layers import AveragePool, Conv, Dropout, at_rate, attend
from .layers import SpatialFilter, TemporalFilter, require_length

Windows = Float[Tensor, "batch window_feature token"]  # every window's features, one window after another


class ATCNet(nn.Module):
    """Turn the trial into about 4.5 tokens a second. Each of `n_windows` overlapping windows of them has its own
    attention, temporal convolutional network (TCN) and classifier, and their logits are averaged.

    As in `EEGNet`, electrodes are mixed first, by filters of length at most 1, and the first batch norm is left out.
    Those two layers start from Glorot's weights, as EEGNet's do; braindecode's start from PyTorch's larger ones.
    The windows run side by side as the groups of one convolution, and no convolution before a batch norm has a bias.
    The first kernel and pool follow the sampling rate; below 2.5 s the second pool shrinks, to leave 11 tokens.
    Dropout and the classifier's limit are braindecode's: whole filters are dropped at the start, and its dropouts
    of 0.5 and 0.3 after attention are one of 0.65.
    """

    def __init__(
        self,
        n_channels: int,
        n_times: int,
        n_classes: int,
        sfreq: float,
        n_kernels: int = 16,
        depth: int = 2,
        n_windows: int = 5,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        width, pool, fewest_tokens = n_kernels * depth, at_rate(8, sfreq), n_windows + 6
        require_length("atcnet", n_times, pool * fewest_tokens, sfreq)
        self.n_windows = n_windows
        self.spatial = SpatialFilter(n_channels, width)
        self.temporal = TemporalFilter(n_kernels, at_rate(64, sfreq), share=depth)
        self.pool1 = _pooling(width, pool, dropout)
        self.conv = nn.Sequential(nn.ZeroPad1d((7, 8)), Conv(width, width, 16))
        self.pool2 = _pooling(width, min(7, n_times // pool // fewest_tokens), dropout)
        self.attention = WindowAttention(width, n_windows)
        self.tcn = nn.Sequential(*(CausalBlock(width, n_windows, dilation, dropout) for dilation in (1, 2)))
        self.classifier = WindowVote(width, n_windows, n_classes)

    def forward(self, x: Float[Tensor, "batch channel time"]) -> Float[Tensor, "batch class"]:
        x = self.pool1(self.temporal(self.spatial(x)))  # (batch, feature, step)
        x = self.pool2(self.conv(x))  # (batch, feature, token)
        n_tokens = x.shape[-1] - self.n_windows + 1
        windows = torch.cat([x[..., start : start + n_tokens] for start in range(self.n_windows)], dim=1)
        return self.classifier(self.tcn(self.attention(windows))[..., -1])  # the last token has seen the others


def _pooling(width: int, length: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.BatchNorm1d(width, eps=1e-4), nn.ELU(), AveragePool(length), nn.Dropout1d(dropout))


class WindowAttention(nn.Module):
    """Layer norm and self-attention with two heads of 8, added to the input. Each window has its own weights."""

    def __init__(self, width: int, n_windows: int) -> None:
        super().__init__()
        self.norm = nn.GroupNorm(n_windows, n_windows * width, eps=1e-6)
        self.project = nn.Conv1d(n_windows * width, n_windows * 3 * 16, 1, groups=n_windows)
        self.merge = nn.Conv1d(n_windows * 16, n_windows * width, 1, groups=n_windows)
        self.dropout = Dropout(0.65)

    def forward(self, x: Windows) -> Windows:
        normed = self.norm(rearrange(x, "b feature token -> (b token) feature"))  # a layer norm for each window
        projected = self.project(rearrange(normed, "(b token) feature -> b feature token", b=len(x)))
        projected = rearrange(projected, "b (window f) token -> (b window) token f", window=self.norm.num_groups)
        attended = rearrange(attend(projected, n_heads=2), "(b window) token f -> b (window f) token", b=len(x))
        return x + self.dropout(self.merge(attended))


class CausalBlock(nn.Module):
    """Two convolutions over 4 tokens, `dilation` apart, that see only the past, added to the input."""

    def __init__(self, width: int, n_windows: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.layers, size = nn.Sequential(), n_windows * width
        for _ in range(2):
            conv = nn.Conv1d(size, size, 4, dilation=dilation, groups=n_windows, bias=False)
            nn.init.kaiming_uniform_(conv.weight)
            past = nn.ZeroPad1d((3 * dilation, 0))
            self.layers.extend([past, conv, nn.BatchNorm1d(size), nn.ELU(), Dropout(dropout)])

    def forward(self, x: Windows) -> Windows:
        return F.elu(x + self.layers(x))


class WindowVote(nn.Linear):
    """The mean of a linear classifier for each window. Each feature's weights are held to a length of 0.25."""

    def __init__(self, width: int, n_windows: int, n_classes: int) -> None:
        super().__init__(n_windows * width, n_classes)
        self.n_windows = n_windows
        nn.init.uniform_(self.weight, -(width**-0.5), width**-0.5)

    def forward(self, x: Float[Tensor, "batch window_feature"]) -> Float[Tensor, "batch class"]:
        return F.linear(x, self.weight.renorm(p=2, dim=1, maxnorm=0.25) / self.n_windows, self.bias)
