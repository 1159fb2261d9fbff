"""What a learner reads at the end of the main course, or of an assignment."""

import tomllib
from dataclasses import dataclass, field

from checker.course.manifest import COURSE, Course


@dataclass(frozen=True)
class Ending:
    headline: str
    skills: list[str]
    # Only the whole course says where to go next. Each entry is a name, and a few words on it.
    tracks: dict[str, str] = field(default_factory=dict)
    book: str = ""  # The heading of the topics.
    topics: dict[str, str] = field(default_factory=dict)


def ending_of(course: Course) -> Ending:
    words = tomllib.loads((COURSE / "ending.toml").read_text(encoding="utf-8"))
    written = {exercise.id for exercise in course.select(())}
    skills = [skill["text"] for skill in words["skill"] if written.issuperset(skill["exercises"])]
    if not course.is_whole:
        return Ending(words["assignment"], skills)
    tracks = {track.title: words["tracks"].get(track.letter, "") for track in course.tracks}
    return Ending(words["whole"], skills, tracks, words["book"], words["topics"])
