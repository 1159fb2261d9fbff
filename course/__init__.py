"""The course: a folder for each exercise, what several of them share, and the lab."""
