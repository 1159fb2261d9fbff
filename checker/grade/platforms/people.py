"""Who is in a class, from a table of the instructor's own or a platform's export."""

from pathlib import Path

from checker.course import CourseError
from checker.grade import tables
from checker.grade.names import key
from checker.grade.platforms import canvas, moodle
from checker.grade.platforms.sheet import ASSIGNMENT, Person

# Moodle's export of the whole gradebook has the two parts of a name.
NAME_COLUMNS = (["student"], ["first name", "last name"], ["first name", "surname"])
ID_COLUMNS = ("id", "studentid", "idnumber", "emailaddress")  # The first that is filled counts.


def read_people(path: Path) -> list[Person]:
    """Everyone but Canvas's Test Student. An id may be empty."""
    return [person for person in _everyone(path) if not person.is_test_student]


def _everyone(path: Path) -> list[Person]:
    for lines, _ in tables.readings(path):
        for line in lines:
            titles = [cell.strip().casefold() for cell in line]
            for columns in NAME_COLUMNS:
                if set(columns) <= set(titles):
                    is_canvas = any(
                        key(t) in canvas.IDENTITY or ASSIGNMENT.match(t) for t in titles
                    )
                    return (is_canvas and canvas.read_people(lines)) or _listed(path, columns)
        if people := canvas.read_people(lines) or moodle.read_people(lines):
            return people
    raise CourseError(
        f"{path} lists no students. It must have a header row with a column named student, "
        "or be a Canvas or Moodle export."
    )


def _listed(path: Path, name_columns: list[str]) -> list[Person]:
    people = []
    for _, record in tables.records(path, name_columns):
        cells = {key(title): tables.plain_id(cell) for title, cell in record.items()}
        name = " ".join(cells[key(title)] for title in name_columns).strip()
        id = next((cells[title] for title in ID_COLUMNS if cells.get(title)), "")
        if id or (name and key(name) != "pointspossible"):
            is_test = key(name) in ("studenttest", "teststudent")
            people.append(Person([], id, name or id, [], is_test_student=is_test))
    return people
