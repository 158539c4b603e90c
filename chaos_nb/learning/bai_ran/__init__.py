"""The data, models and yardstick of Bai and Ran (2024), as the paper describes them."""

from chaos_nb.learning.bai_ran.judging import exponents, series, step_of
from chaos_nb.learning.bai_ran.preset import learn

__all__ = ["exponents", "learn", "series", "step_of"]
