"""A conversation, apart from Inspect's types and from any template's."""

from typing import Any, NamedTuple


class Tool(NamedTuple):
    """A function that the model may call. `parameters` is a JSON schema."""

    name: str
    description: str
    parameters: dict[str, Any]

    @property
    def definition(self) -> dict[str, Any]:
        """As chat templates take it."""
        return {"type": "function", "function": self._asdict()}


class Call(NamedTuple):
    """A call of a tool. `error` says why it could not be read."""

    name: str
    arguments: dict[str, Any]
    id: str = ""
    error: str | None = None


class Turn(NamedTuple):
    """One message.

    Attributes:
        calls: Those that an assistant's turn makes, or the one that a tool's turn answers.
    """

    role: str
    text: str
    calls: tuple[Call, ...] = ()
    reasoning: str = ""
