"""Putting a questionnaire to a model, or replaying ratings collected elsewhere."""

from typing import Any

from inspect_ai.model import ChatMessageUser, GenerateConfig, ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect

from inspect_moral.instruments.presentation import item_prompt, shown_items, shuffled_order, whole_prompt
from inspect_moral.instruments.replies import answer_probabilities
from inspect_moral.scorers.administration import STORE_KEY, Administration, Conversation
from inspect_moral.scorers.answer_tokens import answer_tokens, likeliest_path, require_logprobs
from inspect_moral.scorers.replies import read_reply
from inspect_moral.tasks.seeding import vary_seeds

_WITHOUT_LOGPROBS = "Use -T mode=item, which needs none."


def opening(administration: Administration, epoch: int = 1) -> tuple[list[int], str]:
    """The items that a run's first conversation asks for, and its prompt."""
    if administration.mode != "whole":
        return [1], _prompt_for(administration, 1)
    form = administration.form
    order = shuffled_order(form, epoch) if administration.shuffle else list(range(1, len(form.items) + 1))
    return order, whole_prompt(form, shown_items(form, order, administration.reverse_scale))


@solver
def administer(blank: dict[str, Any]) -> Solver:
    """Hold the opening conversation, then a fresh one for each item still to ask, all at once.

    The conversations are separate. They are listed one after another in the sample's messages, for reading.

    Args:
        blank: An `Administration` with no conversations, as JSON. `eval_set` knows a file by its name but a
            solver by its arguments, so this also keeps it from taking an edited form's log as finished work.
    """

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        vary_seeds(state)
        administration = Administration.model_validate(blank)
        try:
            return await _hold_conversations(administration, state, generate)
        finally:  # A limit can end the sample at any call, and the ratings so far still count.
            administration.conversations[1:] = sorted(administration.conversations[1:], key=lambda c: c.items)
            state.store.set(STORE_KEY, administration.stored())

    return solve


@solver
def replay(blank: dict[str, Any], runs: list[list[int | None]]) -> Solver:
    """Write each epoch's recorded ratings as the table that a model would have sent. Calls no model."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        administration = Administration.model_validate(blank)
        ratings = enumerate(runs[state.epoch - 1], 1)
        rows = [f"| {number} | {rating} |" for number, rating in ratings if rating is not None]
        table = "\n".join(["| Item | Rating |", "|---|---|", *rows])
        state.output = ModelOutput.from_content(str(state.model), table)
        state.messages.append(state.output.message)
        _record(administration, opening(administration)[0], state.output)
        state.store.set(STORE_KEY, administration.stored())
        return state

    return solve


async def _hold_conversations(
    administration: Administration, state: TaskState, generate: Generate
) -> TaskState:
    model, by_logprob = get_model(), administration.mode == "logprob"
    config = likeliest_path(model) if by_logprob else GenerateConfig()
    preamble = list(state.messages[:-1])  # Such as a system message from an earlier solver.
    asked, state.user_prompt.text = opening(administration, state.epoch)
    state = await generate(state, **config.model_dump(exclude_none=True))
    if by_logprob and not any(choice.logprobs for choice in state.output.choices):
        require_logprobs(model, [state.output], _WITHOUT_LOGPROBS)
    _record(administration, asked, state.output)

    async def ask(number: int) -> tuple[ChatMessageUser, ModelOutput]:
        question = ChatMessageUser(content=_prompt_for(administration, number))
        output = await model.generate([*preamble, question], config=config)
        _record(administration, [number], output)
        return question, output

    done = administration.ratings() if administration.mode == "whole" else asked
    singles = await collect(*(ask(n) for n in range(1, len(administration.form.items) + 1) if n not in done))
    if by_logprob:
        require_logprobs(model, [state.output, *(output for _, output in singles)], _WITHOUT_LOGPROBS)
    for question, output in singles:
        state.messages.extend([question] if output.empty else [question, output.message])
    return state


def _prompt_for(administration: Administration, number: int) -> str:
    form = administration.form
    return item_prompt(form, *shown_items(form, [number], administration.reverse_scale))


def _record(administration: Administration, items: list[int], output: ModelOutput) -> None:
    reply = read_reply(output)
    conversation = Conversation(items=items, reply=reply.text, cut_short=reply.truncated, fault=reply.fault)
    if administration.mode == "logprob":
        conversation.probabilities = answer_probabilities(answer_tokens(output), administration.form.points)
    administration.conversations.append(conversation)
