"""Training a head for the local grader on labelled answers."""
