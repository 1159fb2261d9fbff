"""The private seed, from which an assignment's unseen cases and quiz sheets are drawn.

It is kept beside the assignment file, so that a regrade, a colleague and Gradescope all agree.
"""

import contextlib
import secrets
from collections.abc import Callable
from pathlib import Path

from checker.course import Course, CourseError
from checker.files import write_whole

HEADER = "# Grading draws its private cases from this. Keep it, and keep it from students.\n"


def private_seed(course: Course, spare: Path, say: Callable[[str], None]) -> int:
    """The seed for grading. It is 0 if there are to be no private cases."""
    news = "Private cases are drawn from a new seed. Keep {}, so that a regrade agrees."
    return kept_seed(course, spare, say, news) if course.private_cases else 0


def kept_seed(course: Course, spare: Path, say: Callable[[str], None], news: str) -> int:
    """The seed. The first time, it is made, and `news` is said with its path in place of {}.

    `spare` keeps it if there is no assignment file, or its folder is a workspace or read-only.
    """
    beside = [course.file.with_suffix(".seed")] if course.file else []
    places = [*(path for path in beside if not path.with_name("exercises").is_dir()), spare]
    for path in filter(Path.is_file, places + beside):  # It may have become a workspace since.
        return read_seed(path)

    seed = 1 + secrets.randbits(62)
    for path in places:
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, seed_file(seed))
            say(news.format(path))
            return seed
    raise CourseError(f"The private seed can't be kept: {spare} can't be written.")


def seed_file(seed: int) -> bytes:
    return f"{HEADER}{seed}\n".encode()


def read_seed(path: Path) -> int:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    match [line.strip() for line in lines if line.strip() and not line.startswith("#")]:
        case [digits] if digits.isdecimal() and len(digits) < 40 and int(digits):
            return int(digits)
    raise CourseError(
        f"{path} must hold one whole number above 0. Restore it, or delete it to draw new cases."
    )
