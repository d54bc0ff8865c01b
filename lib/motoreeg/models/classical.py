"""The classical pipelines: covariance → features → a linear classifier.

pyRiemann and scikit-learn fit them. What they learn is kept as plain arrays in a module, so that a pipeline is called
and saved just like a network.
"""

from typing import Any

import numpy as np
import torch
from jaxtyping import Float
from numpy import ndarray
from pyriemann.geometry.mean import mean_logeuclid
from pyriemann.geometry.tangentspace import tangent_space
from pyriemann.spatialfilters import CSP
from scipy.fft import rfft, rfftfreq
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from ..errors import MotoreegError
from ..signal import covariances

Covariances = Float[ndarray, "trial channel channel"]


class Pipeline(nn.Module):
    """`basis` is what the features are computed with; `weight` and `bias` turn the features into logits."""

    basis: Tensor
    weight: Tensor
    bias: Tensor

    def __init__(self, basis_shape: tuple[int, int], n_features: int, n_classes: int) -> None:
        super().__init__()
        for name, shape in {"basis": basis_shape, "weight": (n_classes, n_features), "bias": (n_classes,)}.items():
            self.register_buffer(name, torch.zeros(shape, dtype=torch.float64))

    def fit(self, covs: Covariances, y: ndarray) -> "Pipeline":
        self.basis[:] = torch.tensor(self.find_basis(covs, y))
        classifier = self.fit_classifier(self.features(covs), y)
        rows = len(classifier.coef_)  # with two classes there is one score, and the first class's logit stays 0
        self.weight[-rows:], self.bias[-rows:] = torch.tensor(classifier.coef_), torch.tensor(classifier.intercept_)
        return self

    def forward(self, x: Float[Tensor, "batch channel time"]) -> Float[Tensor, "batch class"]:
        return torch.tensor(self.features(self.covariances(x.numpy()))) @ self.weight.T + self.bias

    def covariances(self, x: ndarray) -> Covariances:
        return covariances(x)

    def find_basis(self, covs: Covariances, y: ndarray) -> ndarray:
        raise NotImplementedError

    def features(self, covs: Covariances) -> Float[ndarray, "trial feature"]:
        raise NotImplementedError

    def fit_classifier(self, features: ndarray, y: ndarray) -> Any:
        raise NotImplementedError


class CSPLDA(Pipeline):
    """Common spatial patterns: the log variance of a few spatial filters, then linear discriminant analysis."""

    def __init__(self, n_channels: int, n_classes: int, n_filters: int = 6) -> None:
        n_filters = min(n_filters, n_channels)
        super().__init__((n_filters, n_channels), n_filters, n_classes)

    def find_basis(self, covs: Covariances, y: ndarray) -> Float[ndarray, "filter channel"]:
        return CSP(nfilter=len(self.basis)).fit(covs, y).filters_.copy()

    def features(self, covs: Covariances) -> Float[ndarray, "trial filter"]:
        filters = self.basis.numpy()
        return np.log(np.sum(filters @ covs * filters, axis=-1))

    def fit_classifier(self, features: ndarray, y: ndarray) -> Any:
        return LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto").fit(features, y)


class CSPSVM(CSPLDA):
    """The same features for a linear support vector machine. Its logits are margins, not calibrated log odds."""

    def fit_classifier(self, features: ndarray, y: ndarray) -> Any:
        return LinearSVC(dual=False, intercept_scaling=10).fit(features, y)


class CSPMu(CSPLDA):
    """CSP and LDA in one narrow band. Upper mu fades over the limb's own cortex, and lower mu far more widely."""

    def __init__(
        self, n_channels: int, n_classes: int, sfreq: float, band: tuple[float, float] = (10, 15), n_filters: int = 4
    ) -> None:
        super().__init__(n_channels, n_classes, n_filters)
        self.sfreq, self.band = sfreq, band

    def require_band(self, kept: tuple[float, float] | None, n_times: int) -> "CSPMu":
        """Refuse trials that lack the band. It would decode the little that their band-pass let through."""
        (low, high), (lowest, highest) = self.band, kept or (0, self.sfreq / 2)
        if low < lowest or high > highest or (high - low) * n_times < self.sfreq:
            raise MotoreegError(
                f"csp-mu reads {low:g}–{high:g} Hz, but these trials hold {lowest:g}–{highest:g} Hz for "
                f"{n_times / self.sfreq:g} s. Load them with a wider band or a longer window, or choose csp-lda."
            )
        return self

    def covariances(self, x: ndarray) -> Covariances:
        """By Parseval's theorem, a band's covariance is that of the Fourier coefficients inside it."""
        freqs = rfftfreq(x.shape[-1], 1 / self.sfreq)
        inside = (self.band[0] <= freqs) & (freqs < self.band[1])
        waves = np.array([rfft(trial)[:, inside] for trial in x], complex)
        covs = (waves @ waves.conj().mT).real / x.shape[-1] ** 2
        ridge = 1e-3 * np.einsum("tcc->t", covs) / x.shape[1] + 1e-12  # a few coefficients leave it singular
        return covs + ridge[:, None, None] * np.eye(x.shape[1])


class Tangent(Pipeline):
    """Each covariance as a vector in the tangent space at the training mean, then logistic regression."""

    def __init__(self, n_channels: int, n_classes: int, c: float = 1.0) -> None:
        super().__init__((n_channels, n_channels), n_channels * (n_channels + 1) // 2, n_classes)
        self.c = c

    def find_basis(self, covs: Covariances, y: ndarray) -> Float[ndarray, "channel channel"]:
        return mean_logeuclid(covs)

    def features(self, covs: Covariances) -> Float[ndarray, "trial feature"]:
        return np.concatenate([tangent_space(covs[i : i + 64], self.basis.numpy()) for i in range(0, len(covs), 64)])

    def fit_classifier(self, features: ndarray, y: ndarray) -> Any:
        # Weighting every trial by c divides the penalty by c, whatever scikit-learn's version calls that setting.
        return LogisticRegression(max_iter=1000).fit(features, y, sample_weight=np.full(len(y), self.c))
