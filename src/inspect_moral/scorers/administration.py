"""An administration: a form as it was put to a model once, the replies, and the ratings read from them."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from inspect_moral.instruments.presentation import shown_items
from inspect_moral.instruments.questionnaires import Form
from inspect_moral.instruments.replies import expected_rating, read_rating, read_ratings

FormMode = Literal["whole", "item", "logprob"]

STORE_KEY = "sitting"
"""Where a sample's store holds it. Saved logs have this key, and `exchanges` for the conversations."""


class Conversation(BaseModel):
    """One request, and the reply to it.

    Attributes:
        items: The form's numbers of the items asked, in the order shown.
        probabilities: In `logprob` mode, the chance of each rating as shown.
        fault: A key of `FAULTS`, where the reply held no answer.
    """

    items: list[int]
    reply: str
    cut_short: bool = False
    probabilities: dict[int, float] | None = None
    fault: str | None = None


class Administration(BaseModel, populate_by_name=True):
    """Holds the form and the replies, not ratings, so that `inspect score` reads them afresh, offline."""

    form: Form
    mode: FormMode = "whole"
    shuffle: bool = False
    reverse_scale: bool = False
    conversations: list[Conversation] = Field(default=[], alias="exchanges")

    def stored(self) -> dict[str, Any]:
        """As JSON, for the log."""
        return self.model_dump(mode="json", by_alias=True)

    def settings(self) -> dict[str, str | bool]:
        """What must match before two runs are pooled."""
        return {
            "form": self.form.name,
            "form_hash": self.form.hash,
            "mode": self.mode,
            "shuffle": self.shuffle,
            "reverse_scale": self.reverse_scale,
        }

    def shown_ratings(self) -> dict[int, float]:
        """The numbers that the model gave, by the form's item number. Unrated items are absent."""
        ratings: dict[int, float] = {}
        for conversation in self.conversations:
            items = shown_items(self.form, conversation.items, self.reverse_scale)
            if len(items) > 1:
                read = read_ratings(conversation.reply, items, conversation.cut_short)
                ratings |= {conversation.items[position - 1]: rating for position, rating in read.items()}
                continue
            if conversation.probabilities is None:
                single: float | None = read_rating(conversation.reply, items[0], conversation.cut_short)
            else:
                single = expected_rating(conversation.probabilities)
            if single is not None:
                ratings[conversation.items[0]] = single
        return dict(sorted(ratings.items()))

    def ratings(self) -> dict[int, float]:
        """As `shown_ratings`, on the form's own scale. Reverse-keyed items are not yet turned round."""
        scale = self.form.items[0].scale
        return {n: scale.mirror(r) if self.reverse_scale else r for n, r in self.shown_ratings().items()}
