"""The dose of a steering: its KL from the unsteered model, and the strength that has a given KL."""
