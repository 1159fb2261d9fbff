"""What a reader can change, and within which limits. The pages build their controls from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.course import CourseError
from checker.demos.learner import drawable
from checker.demos.options import Option
from checker.expect import Mismatch
from checker.models import CarRental

BOOK = CarRental()
MAX_DAYS = 1000

SETTINGS = {
    "right0": Option("Chance of going right from s0", 0.5, 0, 1),
    "right1": Option("Chance of going right from s1", 0.7, 0, 1),
    "discount": Option("Discount, gamma", 0.9, 0, 1),
    "other": Option("Weight by a different policy", 0, 0, 1),
    "requests1": Option("Requests at lot 1", float(BOOK.request_rates[0]), 0.1, 15),
    "requests2": Option("Requests at lot 2", float(BOOK.request_rates[1]), 0.1, 15),
    "returns1": Option("Returns at lot 1", float(BOOK.return_rates[0]), 0.1, 15),
    "returns2": Option("Returns at lot 2", float(BOOK.return_rates[1]), 0.1, 15),
    "income": Option("Income a rental, $", BOOK.rental_income, 0, 100),
    "cost": Option("Cost a car moved, $", BOOK.move_cost, 0, 100),
    "gamma": Option("Discount, gamma", BOOK.gamma, 0, 0.99),
    "shuttle": Option("Add the shuttle and the parking fee of exercise 4.7", 0, 0, 1),
    "free": Option("Free moves to lot 2", 1, 0, BOOK.max_move),
    "limit": Option("Cars that park free", 10, 0, BOOK.capacity),
    "fee": Option("Parking fee, $", 4.0, 0, 100),
    "cars1": Option("Cars at lot 1", 10, 0, BOOK.capacity),
    "cars2": Option("Cars at lot 2", 10, 0, BOOK.capacity),
    "move": Option("Move from lot 1 to lot 2", 0, -BOOK.max_move, BOOK.max_move),
    "days": Option("Days", 1, 1, MAX_DAYS),
    "seed": Option("Seed", 0, 0, 2**32),
    "threshold": Option("Stopping threshold", 0.5, 1e-8, 100),
    "sweeps": Option("Sweeps before improving", 12, 1, 1000),
}


@dataclass(frozen=True)
class Settings:
    """What a page sent. Each value is checked as it is read, and one left out has its default."""

    values: Mapping[str, Any]

    def __getitem__(self, name: str) -> Any:
        option = SETTINGS[name]
        return option.checked(option.label, self.values.get(name, option.default))

    def like(self, name: str, default: Any) -> Any:
        """An array or a number, of the same shape and type as its default."""
        shape, kind = np.shape(default), np.asarray(default).dtype
        try:
            return drawable(self.values.get(name, default), shape).astype(kind)[()]
        except Mismatch as error:
            raise CourseError(f"{name} must be finite numbers of shape {shape}.") from error
