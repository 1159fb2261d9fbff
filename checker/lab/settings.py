"""What a reader can change, and within which limits. The pages build their controls from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from checker.course import CourseError
from checker.expect import Mismatch, brief
from checker.lab.calls import drawable
from checker.models import Array, CarRental

BOOK = CarRental()
MAX_DAYS = 1000


class Setting(NamedTuple):
    label: str
    default: float
    low: float
    high: float
    whole: bool = False


SETTINGS = {
    "right0": Setting("Chance of going right from s0", 0.5, 0, 1),
    "right1": Setting("Chance of going right from s1", 0.7, 0, 1),
    "discount": Setting("Discount, gamma", 0.9, 0, 1),
    "other": Setting("Weight by a different policy", 0, 0, 1, whole=True),
    "requests1": Setting("Requests at lot 1", BOOK.request_rates[0], 0.1, 15),
    "requests2": Setting("Requests at lot 2", BOOK.request_rates[1], 0.1, 15),
    "returns1": Setting("Returns at lot 1", BOOK.return_rates[0], 0.1, 15),
    "returns2": Setting("Returns at lot 2", BOOK.return_rates[1], 0.1, 15),
    "income": Setting("Income a rental, $", BOOK.rental_income, 0, 100),
    "cost": Setting("Cost a car moved, $", BOOK.move_cost, 0, 100),
    "gamma": Setting("Discount, gamma", BOOK.gamma, 0, 0.99),
    "shuttle": Setting("Add the shuttle and the parking fee of exercise 4.7", 0, 0, 1, whole=True),
    "free": Setting("Free moves to lot 2", 1, 0, BOOK.max_move, whole=True),
    "limit": Setting("Cars that park free", 10, 0, BOOK.capacity, whole=True),
    "fee": Setting("Parking fee, $", 4, 0, 100),
    "cars1": Setting("Cars at lot 1", 10, 0, BOOK.capacity, whole=True),
    "cars2": Setting("Cars at lot 2", 10, 0, BOOK.capacity, whole=True),
    "move": Setting("Move from lot 1 to lot 2", 0, -BOOK.max_move, BOOK.max_move, whole=True),
    "days": Setting("Days", 1, 1, MAX_DAYS, whole=True),
    "seed": Setting("Seed", 0, 0, 2**32, whole=True),
    "threshold": Setting("Stopping threshold", 0.5, 1e-8, 100),
    "sweeps": Setting("Sweeps before improving", 12, 1, 1000, whole=True),
}


@dataclass(frozen=True)
class Settings:
    """What a page sent. Each value is checked as it is read, and one left out has its default."""

    values: Mapping[str, Any]

    def __getitem__(self, name: str) -> Any:
        label, default, low, high, whole = SETTINGS[name]
        value = self.values.get(name, default)
        if type(value) not in (int, float) or not low <= value <= high or (whole and value % 1):
            kind = "a whole number" if whole else "a number"
            raise CourseError(f"{label} must be {kind} from {low} to {high}, not {brief(value)}.")
        return int(value) if whole else float(value)

    def array(self, name: str, shape: tuple[int, ...], default: Array) -> Array:
        try:
            return drawable(self.values.get(name, default), shape)
        except Mismatch as error:
            raise CourseError(f"{name} must be finite numbers of shape {shape}.") from error
