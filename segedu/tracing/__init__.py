"""The steps of an algorithm, and what explains them."""

from segedu.tracing.explaining import why
from segedu.tracing.stepping import plan, steps

__all__ = ["plan", "steps", "why"]
