"""Grades a class: roster finds the students, pick their files, marking the marks, in a sandbox."""
