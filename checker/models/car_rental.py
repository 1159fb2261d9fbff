"""The numbers of Jack's Car Rental (Sutton & Barto, example 4.2)."""

import math
from dataclasses import dataclass
from numbers import Integral

State = tuple[int, int]

MAX_DENSE_GB = 2  # For P alone. Building an MDP holds two copies of it at once.


@dataclass(frozen=True)
class CarRental:
    """Jack's two lots. Each pair of rates is (lot 1, lot 2). The rules, in order:

    1. A state is (cars at lot 1, cars at lot 2). A positive move takes cars from lot 1 to lot 2.
    2. A move is legal if abs(move) <= max_move and its source lot holds that many cars.
       Every moved car is paid for. Cars above capacity after the move leave the problem.
    3. Each lot rents min(requests, cars). Returns arrive afterwards, so they can't be rented
       that day. Cars above capacity leave the problem.
    4. The reward is rental income less the cost of the move.
    5. Requests and returns are Poisson counts, and the tail of a count is never dropped.
    """

    capacity: int = 20
    max_move: int = 5
    request_rates: tuple[float, float] = (3, 4)
    return_rates: tuple[float, float] = (3, 2)
    rental_income: float = 10.0
    move_cost: float = 2.0
    gamma: float = 0.9

    def __post_init__(self) -> None:
        for name in ("capacity", "max_move"):
            count = getattr(self, name)
            if not isinstance(count, Integral) or count < 0:
                raise ValueError(f"{name} must be a whole number, 0 or more, but is {count!r}")
            vars(self)[name] = int(count)
        for name in ("request_rates", "return_rates"):
            rates = tuple(getattr(self, name))
            if len(rates) != 2 or not all(0 < rate < math.inf for rate in rates):
                raise ValueError(f"{name} must be two positive numbers, but is {rates!r}")
            vars(self)[name] = rates
        for name in ("rental_income", "move_cost"):
            if not math.isfinite(price := getattr(self, name)):
                raise ValueError(f"{name} must be a finite number, but is {price!r}")
        if not 0 <= self.gamma <= 1:
            raise ValueError(f"gamma must be from 0 to 1, but is {self.gamma}")

    def require_small(self) -> None:
        """Raise ValueError if P, as a dense array, would take more memory than a laptop spares."""
        n_states, n_moves = (self.capacity + 1) ** 2, 2 * self.max_move + 1
        if (gigabytes := 8 * n_states * n_moves * n_states / 1e9) > MAX_DENSE_GB:
            raise ValueError(
                f"P would take {gigabytes:,.1f} GB of memory for {n_states:,} states and "
                f"{n_moves:,} moves, and the limit is {MAX_DENSE_GB} GB. "
                "solve_jack in e21_big_jack solves this problem without building P"
            )
