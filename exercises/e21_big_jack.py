"""Big Jack: solve the problem without building P."""

import numpy as np

from checker.models import Array, CarRental

from .e10_poisson import poisson_buckets
from .e12_jack_transitions import lot_transitions

SWEEPS = 20


def solve_jack(jack: CarRental, tol: float = 1e-6) -> tuple[Array, Array]:
    """The pair (V, moves)."""
    raise NotImplementedError
