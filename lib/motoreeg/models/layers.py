"""Layers that the networks share."""

from typing import Any

import torch
import torch.nn.functional as F
from jaxtyping import Float
from scipy.fft import next_fast_len
from torch import Tensor, nn

from ..errors import MotoreegError


def require_length(network: str, n_times: int, shortest: int, sfreq: float) -> None:
    """Refuse a window that the network's filters and pooling would leave nothing of."""
    if n_times < shortest:
        raise MotoreegError(
            f"A window of {n_times} samples is too short for {network}, which needs {shortest} "
            f"({shortest / sfreq:.2f} s at {sfreq:g} Hz). Choose a longer window."
        )


def glorot(network: nn.Module) -> None:
    """Draw the weights of every convolution and linear layer as Glorot and Bengio (2010) do."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv1d | nn.Linear):
            nn.init.xavier_uniform_(layer.weight)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)


class SpatialFilter(nn.Module):
    """Mix the electrodes into a few signals. Each mixture's weights are held to a length of at most 1."""

    def __init__(self, n_channels: int, n_filters: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(n_filters, 1, n_channels)).squeeze(1))

    @property
    def filters(self) -> Float[Tensor, "filter channel"]:
        return self.weight.renorm(p=2, dim=0, maxnorm=1)

    def forward(self, x: Float[Tensor, "batch channel time"]) -> Float[Tensor, "batch filter time"]:
        return mix(self.filters, x)


def mix(filters: Float[Tensor, "filter channel"], x: Float[Tensor, "batch channel time"]) -> Tensor:
    """`filters @ x`. Spelled as a batched product, because `@` would first copy all of x into another order."""
    return torch.bmm(filters.expand(len(x), -1, -1), x)


class TemporalFilter(nn.Module):
    """Slide a learned kernel along each signal; `share` neighbouring signals use the same one.

    This is `F.conv1d(..., padding="same")` with one group a signal. Long kernels are much faster by FFT, where
    convolution is a product.
    """

    def __init__(self, n_kernels: int, length: int, share: int = 1) -> None:
        super().__init__()
        self.share = share
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(n_kernels, 1, length)).squeeze(1))

    def forward(self, x: Float[Tensor, "batch filter time"]) -> Float[Tensor, "batch filter time"]:
        n_times, length = x.shape[-1], self.weight.shape[-1]
        n = next_fast_len(n_times + length - 1, real=True)  # enough zeros that the end cannot wrap into the start
        kernels = self.weight.flip(-1).repeat_interleave(self.share, dim=0)  # PyTorch's "convolution" does not flip
        centred = F.pad(kernels, (0, n - length)).roll(-(length // 2), dims=-1)  # so that nothing is delayed
        return _FFTConvolution.apply(x.to(centred.dtype), centred)  # an FFT stays whole under mixed precision


class _FFTConvolution(torch.autograd.Function):
    """A product of spectra. Its gradient is one too, and writing that out saves a third of PyTorch's own time."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, kernels: Tensor) -> Tensor:
        ctx.n = n = kernels.shape[-1]
        ctx.spectra = signals, gains = torch.fft.rfft(x, n), torch.fft.rfft(kernels)
        return torch.fft.irfft(signals * gains, n)[..., : x.shape[-1]].contiguous()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        (signals, gains), errors = ctx.spectra, torch.fft.rfft(gradient, ctx.n)
        for_x = torch.fft.irfft(errors * gains.conj(), ctx.n)[..., : gradient.shape[-1]].contiguous()
        return for_x, torch.fft.irfft(torch.linalg.vecdot(signals, errors, dim=0), ctx.n)


def separable_conv(
    x: Float[Tensor, "batch filter time"],
    depthwise: Float[Tensor, "filter 1 length"],
    pointwise: Float[Tensor, "out filter 1"],
) -> Float[Tensor, "batch out time"]:
    """Filter each signal in time with its own kernel, then mix the signals. The length stays the same."""
    length = depthwise.shape[-1]
    padded = F.pad(x, ((length - 1) // 2, length // 2))
    filtered = F.conv1d(padded, depthwise, groups=x.shape[1])
    return F.conv1d(filtered, pointwise)


class SeparableConv(nn.Module):
    """A `separable_conv` whose two sets of weights are learned."""

    def __init__(self, n_in: int, n_out: int, length: int) -> None:
        super().__init__()
        self.depthwise = nn.Parameter(nn.init.xavier_uniform_(torch.empty(n_in, 1, length)))
        self.pointwise = nn.Parameter(nn.init.xavier_uniform_(torch.empty(n_out, n_in, 1)))

    def forward(self, x: Float[Tensor, "batch filter time"]) -> Float[Tensor, "batch out time"]:
        return separable_conv(x, self.depthwise, self.pointwise)


class LogPower(nn.Module):
    """The logarithm of each signal's mean square, over pieces of `length` samples."""

    def __init__(self, length: int) -> None:
        super().__init__()
        self.length = length

    def forward(self, x: Float[Tensor, "batch filter time"]) -> Float[Tensor, "batch filter piece"]:
        pieces = x[..., : x.shape[-1] - x.shape[-1] % self.length].unflatten(-1, (-1, self.length))
        return (pieces.square().mean(dim=-1) + 1e-4).log()


class MaxNormLinear(nn.Linear):
    """A linear layer whose weights for each output are held to a length of at most `limit`."""

    def __init__(self, n_in: int, n_out: int, limit: float) -> None:
        super().__init__(n_in, n_out)
        self.limit = limit

    def forward(self, x: Float[Tensor, "batch feature"]) -> Float[Tensor, "batch out"]:
        return F.linear(x, self.weight.renorm(p=2, dim=0, maxnorm=self.limit), self.bias)
