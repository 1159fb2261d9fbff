"""The kata checker. Learners need only `checker.models`."""
