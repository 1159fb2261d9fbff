"""The course as a static site, with the checker running in the learner's browser."""
