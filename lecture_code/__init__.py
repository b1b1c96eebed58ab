"""The NumPy code under the book *Learning and Regression*.

The models are in `regression`, `networks` and `boltzmann`, and `autodiff` finds the
gradients of new ones. This module holds the warnings that the models share.
"""


class FitWarning(UserWarning):
    """A fit returned a result that should not be taken at face value."""


class SeparationWarning(FitWarning):
    """The likelihood rises for ever, so no finite weights are best."""


class ConditioningWarning(FitWarning):
    """The columns are dependent or nearly so, or on a scale that defeats the fit."""


class DivergenceWarning(FitWarning):
    """The steps are too long: the run blew up, cannot settle, or ended uphill."""


class ConvergenceWarning(FitWarning):
    """A solver stopped short of its answer, or a sampler hardly moved."""
