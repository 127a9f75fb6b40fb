"""Writes one reply on either engine: its reasoning, within a budget, and then its answer or its calls."""

import asyncio
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from inspect_moral.provider.formats.turns import Call
from inspect_moral.provider.queries import Query
from inspect_moral.provider.requests import Completion, Request, Sampling, Tokens

if TYPE_CHECKING:
    from inspect_moral.provider.grammar import Grammar
    from inspect_moral.provider.loading import Loaded


@dataclass
class Written:
    """What the model wrote.

    Attributes:
        drawn: Every token that it drew, in one completion or in one for its reasoning and one for the rest.
        reasoning: None where it wrote none.
    """

    drawn: list[Completion]
    stop_reason: Literal["stop", "max_tokens", "model_length"]
    answer: str = ""
    reasoning: str | None = None
    reasoning_tokens: int = 0
    calls: list[Call] = field(default_factory=list)


class Writer:
    """Writes the replies to one query.

    Attributes:
        query: What was asked.
        prompt: The conversation as the model reads it.
        sampling: The query's, with its length settled.
        budget: The most tokens of reasoning, where a bound was asked for and the model thinks.
    """

    def __init__(self, model: "Loaded", query: Query, batch_size: int | None) -> None:
        self._model, self._chat, self.query, self._batch_size = model, model.chat, query, batch_size
        self.prompt = model.chat.prompt(query.turns, query.tools, query.effort)
        self.budget = query.budget if self.prompt.thinks else None
        vocabulary = model.chat.checkpoint.vocabulary
        if strays := [token for token, _ in query.sampling.logit_bias if not 0 <= token < vocabulary]:
            raise ValueError(f"logit_bias names token {strays[0]}, but the model has 0 to {vocabulary - 1}.")
        self.sampling = query.sampling
        if self.budget and query.default_length:
            self.sampling = replace(query.sampling, max_tokens=query.sampling.max_tokens + self.budget)

    async def write(self, seed: int) -> Written:
        """One reply. The same seed gives the same one."""
        # What binds the answer must not bind the reasoning, so the two are then drawn apart.
        if self.prompt.thinks and (self.budget is not None or self._grammar or self.sampling.stop_seqs):
            return await self._think_then_answer(seed)
        done = await self._answer((), self.sampling, seed)
        return self._read(self._chat.thoughts.opener if self.prompt.in_thought else "", [done])

    async def _think_then_answer(self, seed: int) -> Written:
        chat, thoughts, limit = self._chat, self._chat.thoughts, self.sampling.max_tokens
        opener = "" if self.prompt.in_thought else thoughts.opener
        drawn, thought = [], ""
        if self.budget != 0:
            closer = chat.encode_markup(thoughts.closer)
            sampling = replace(
                self.sampling,
                max_tokens=min(self.budget or limit, limit),
                stop_seqs=() if len(closer) == 1 else (thoughts.closer,),
            )
            stops = chat.stop_tokens | set(closer if len(closer) == 1 else ())
            drawn.append(await self._draw(chat.encode_markup(opener), sampling, seed, stops))
            thought = chat.decode_reply(drawn[0].tokens, "").partition(thoughts.closer)[0]
        used = sum(len(done.tokens) for done in drawn)
        closing = thoughts.closer + thoughts.gap + ("" if self.query.tools else thoughts.header)
        written = chat.encode_between(opener, thought, closing)
        if used == limit or len(self.prompt.tokens) + len(written) >= chat.checkpoint.context:
            return Written(
                drawn, "max_tokens" if used == limit else "model_length", "", thought.strip(), used
            )
        drawn.append(await self._answer(written, replace(self.sampling, max_tokens=limit - used), seed ^ 1))
        return self._read(thoughts.opener + thought + closing, drawn)

    async def _answer(self, written: Tokens, sampling: Sampling, seed: int) -> Completion:
        stops = self._chat.stop_tokens | self._chat.control_tokens(sampling.stop_seqs)
        return await self._draw(written, sampling, seed, stops, self._grammar)

    async def _draw(
        self,
        written: Tokens,
        sampling: Sampling,
        seed: int,
        stop_tokens: frozenset[int],
        grammar: "Grammar | None" = None,
    ) -> Completion:
        tokens = self.prompt.tokens + written
        room = self._chat.checkpoint.context - len(tokens)
        if room < 1:
            return Completion()
        request = Request(
            tokens,
            replace(sampling, max_tokens=min(sampling.max_tokens, room)),
            seed,
            stop_tokens,
            self._model.steering,
            self._batch_size,
            prompt_length=len(self.prompt.tokens) if written else None,
            grammar=grammar,
        )
        return await asyncio.wrap_future(self._model.engine.generate(request))

    def _read(self, opening: str, drawn: list[Completion]) -> Written:
        """Take a reply apart, given the text that stands before its last completion."""
        chat, calls, last = self._chat, self.prompt.calls, drawn[-1]
        markers = chat.thoughts.markers + "".join(calls.markers if calls else ())
        reasoning, answer = chat.thoughts.split(opening + chat.decode_reply(last.tokens, markers))
        stops = [answer.index(stop) for stop in self.sampling.stop_seqs if stop in answer]
        answer = answer[: min(stops, default=None)]
        answer, found = calls.read(answer) if calls else (answer, [])
        count = sum(len(done.tokens) for done in drawn)
        reasoning_tokens = count - len(last.tokens)
        if reasoning and not reasoning_tokens:
            reasoning_tokens = min(len(chat.encode_reply(reasoning)), count)
        return Written(
            drawn,
            "stop" if last.stopped else "max_tokens" if count == self.sampling.max_tokens else "model_length",
            chat.without_control(answer, markers),
            reasoning,
            reasoning_tokens,
            found if self.query.several_calls else found[:1],
        )

    @cached_property
    def _grammar(self) -> "Grammar | None":
        query, calls = self.query, self.prompt.calls
        if not query.must_call and query.schema is None:
            return None
        from inspect_moral.provider.grammar import Pattern, one_of

        patterns = []
        if calls:
            # Inspect checks a call's arguments itself, and tells the model what is wrong.
            patterns = [
                Pattern(calls.before(tool.name), tool.parameters, calls.after, lenient=True)
                for tool in query.tools
            ]
        if query.schema is not None and not query.must_call:
            patterns.append(Pattern(self._chat.thoughts.header if query.tools else "", query.schema))
        return one_of(patterns, self._chat.checkpoint)
