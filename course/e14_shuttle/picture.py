"""Policy iteration on a learner's model of Jack with a free ride and a parking fee."""

from typing import Any

from checker.course import CourseError
from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.models import CarRental
from checker.show.picture import subject
from course.common.jack_demo import OPTIONS
from course.common.jack_picture import Lots
from course.e13_jack_mdp.picture import MAX_DENSE_MB, dense_megabytes, iterate


@subject(
    "shuttle",
    "e14_shuttle",
    **OPTIONS,
    free_moves=Option("Cars that go free from lot 1 to lot 2", 1, 0, 50),
    parking_limit=Option("Cars that a lot may keep without a fee", 10, 0, 200),
    parking_fee=Option("Paid by each lot above that limit", 4.0, 0, 1000),
)
def shuttle(
    learner: Learner, free_moves: int, parking_limit: int, parking_fee: float, **numbers: Any
) -> Lots:
    """Jack with a free ride and a parking fee (exercise 4.7).

    P may take up to 100 MB, which allows a capacity of 31 with moves of 5.
    """
    if (megabytes := dense_megabytes(rental := CarRental(**numbers))) > MAX_DENSE_MB:
        raise CourseError(
            f"P would take {megabytes:,.0f} MB, and the limit for this picture is {MAX_DENSE_MB}. "
            "Lower --capacity or --max-move."
        )
    title = "Jack's Car Rental, with a free ride and a parking fee"
    return iterate(learner, title, rental, free_moves, parking_limit, parking_fee)
