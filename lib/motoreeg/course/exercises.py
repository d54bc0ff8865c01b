"""Exercises. A check runs the learner's answer beside the solution, and beside the usual wrong answers."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from . import pages


class Mistake(NamedTuple):
    """A wrong answer that people really write, and what to tell someone whose answer behaves the same."""

    answer: Callable
    advice: str


class Verdict(NamedTuple):
    status: Literal["unsolved", "wrong", "right"]
    message: str


def _call(answer: Callable, *arguments: Any) -> Any:
    return answer(*arguments)


@dataclass
class Exercise:
    solution: Callable  # the library's own function wherever it has one; its source is what the learner unfolds
    cases: Callable[[], Iterable[tuple]]  # arguments to try, the same on every call
    mistakes: Sequence[Mistake]
    hint: str
    observe: Callable[..., Any] = _call  # (answer, *arguments) → the numbers to compare, if not the returned ones
    tolerance: float = 1e-4  # as a share of the largest expected value
    show_solution: bool = True  # false in a hand-out

    def grade(self, answer: Callable) -> Verdict:
        """An answer that raises `NotImplementedError` is unsolved. No answer, however broken, makes this raise."""
        cases = list(self.cases())
        expected = [self._run(self.solution, case) for case in cases]
        got: list[np.ndarray | None] = []
        crash = ""
        for case in cases:
            try:
                got.append(self._run(answer, case))
            except NotImplementedError:
                return Verdict("unsolved", "Not solved yet. The rest of the lesson runs without it.")
            except Exception as error:
                got.append(None)
                crash = crash or f"Called with {_describe(case)}, your code stopped: `{type(error).__name__}: {error}`"

        failed = [k for k in range(len(cases)) if not self._same(got[k], expected[k])]
        if not failed:
            return Verdict("right", f"Your answer agrees with the solution on all {len(cases)} inputs.")
        for mistake in self.mistakes:
            if self._behaves_like(mistake, cases, got, failed):
                return Verdict("wrong", mistake.advice)
        return Verdict("wrong", crash or _difference(cases[failed[0]], got[failed[0]], expected[failed[0]]))

    def page(self, answer: Callable) -> str:
        """The verdict, above a folded hint and a folded solution."""
        status, message = self.grade(answer)
        lead, edge = {"right": ("Correct. ", pages.RIGHT), "wrong": ("Not yet. ", pages.WRONG)}.get(
            status, ("", pages.NEUTRAL)
        )
        return pages.panel(
            f"<b>{lead}</b>{pages.prose(message)}"
            + pages.folded("Hint", pages.panel(pages.prose(self.hint)))
            + (pages.folded("Solution", pages.source_of(self.solution)) if self.show_solution else ""),
            edge,
        )

    def _run(self, answer: Callable, case: tuple) -> np.ndarray:
        result = self.observe(answer, *deepcopy(case))  # a copy, in case the answer writes into its arguments
        if result is None:
            raise TypeError("it returned None. Is the return statement missing?")
        numbers = np.asarray(result.detach() if hasattr(result, "detach") else result)
        if numbers.dtype.kind not in "biufc":
            raise TypeError(f"it returned {type(result).__name__}, where numbers were expected")
        return 1.0 * numbers

    def _same(self, got: np.ndarray | None, expected: np.ndarray) -> bool:
        if got is None or got.shape != expected.shape:
            return False
        size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        return bool(np.allclose(got, expected, rtol=0, atol=self.tolerance * size + 1e-9, equal_nan=True))

    def _behaves_like(self, mistake: Mistake, cases: list[tuple], got: list, failed: list[int]) -> bool:
        """The same result on every input, or a crash on the same ones; crashes alone say nothing of the cause."""
        for case, result in zip(cases, got, strict=True):
            try:
                alike = self._same(result, self._run(mistake.answer, case))
            except Exception:
                alike = result is None
            if not alike:
                return False
        return any(got[k] is not None for k in failed)


def _describe(case: tuple) -> str:
    def one(value: Any) -> str:
        if getattr(value, "ndim", 0):
            return f"an array of shape {tuple(value.shape)}"
        readable = isinstance(value, int | float | str | tuple) or (isinstance(value, list) and len(str(value)) < 80)
        return f"`{value}`" if readable else f"a `{type(value).__name__}`"

    return ", ".join(map(one, case)) or "no arguments"


def _difference(case: tuple, got: Any, expected: np.ndarray) -> str:
    called = f"Called with {_describe(case)}, your result"
    if got.shape != expected.shape:
        return f"{called} has shape {got.shape}, and it should have {expected.shape}."
    if not np.isfinite(got).all():
        return f"{called} holds NaN or infinity. Look for a division by zero or the logarithm of zero."
    if expected.size == 1:
        return f"{called} is {got.item():.4g}, and it should be {expected.item():.4g}."
    factor = (np.vdot(expected, got) / np.vdot(expected, expected)).real if expected.any() else 0
    if factor and np.allclose(got, factor * expected, atol=1e-5 * np.abs(got).max()):
        return f"{called} is {factor:.4g} times what it should be, everywhere. Look for a missing or extra factor."
    worst = np.unravel_index(np.abs(got - expected).argmax(), expected.shape)
    place = [int(index) for index in worst]
    return f"{called} has the right shape, but at {place} it is {got[worst]:.4g} and should be {expected[worst]:.4g}."
