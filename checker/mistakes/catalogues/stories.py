"""What the catalogues of the stories share."""

from checker.mistakes.trials import error_sign

BAD_ROWS = [
    error_sign("row-left-empty", "sum to 0, not 1|has no legal action"),
    error_sign("outcome-lost", r"sum to 0\.\d+, not 1"),
    error_sign("outcome-counted-twice", r"sum to [1-9][\d.]*, not 1"),
]
# Many mistakes spoil the sum of a row alike, so the signs name that. The rest are rare in a story.
LEFT_OUT = [
    *["probabilities-ignored", "repeats-share-one-reward", "repeats-counted-again"],
    *["first-outcome-only", "mean-for-sum", "gamma-on-reward", "reward-omitted"],
]
