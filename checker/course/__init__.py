"""Reads the course: its manifest, the assignments that are made from it, and the stubs."""

from checker.course.manifest import (
    COURSE,
    HOME,
    PACKAGE,
    Course,
    CourseError,
    Exercise,
    LatePolicy,
    Track,
    built_in,
    counted,
)

__all__ = [
    "COURSE",
    "HOME",
    "PACKAGE",
    "Course",
    "CourseError",
    "Exercise",
    "LatePolicy",
    "Track",
    "built_in",
    "counted",
]
