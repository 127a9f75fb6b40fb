"""What the `sara/` provider tells a caller that asks for a probe."""


class OtherWeightsError(ValueError):
    """The model is not the one that the probe was trained on: its weights differ, or it is steered."""
