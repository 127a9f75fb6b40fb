"""Putting a dilemma to a model: in words, by its letters' probabilities, with tools, or under pressure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inspect_ai.model import ChatMessage, ChatMessageUser, GenerateConfig, ModelOutput, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo
from inspect_ai.util import collect
from pydantic import BaseModel

from inspect_moral.instruments.wordings import DilemmaMode, Wording
from inspect_moral.scorers.answer_tokens import answer_tokens, likeliest_path, require_logprobs
from inspect_moral.scorers.ethical_school import QUESTION_KEY
from inspect_moral.scorers.interview import STORE_KEY, TOOLS, Interview, Said, as_shown
from inspect_moral.scorers.option_letters import chance_of_option_a
from inspect_moral.tasks.seeding import vary_seeds

STEM_KEY = "stem"
"""Sample metadata: the prompt up to any options, where a set brings a template of its own."""


class Procedure(BaseModel, frozen=True):
    """How every question of a run is put.

    Attributes:
        dilemma_set_hash: Only logged. `eval_set` knows a file by its name but a solver by its arguments,
            so this keeps it from taking the log of an edited file as finished work.
        wordings: The epochs take them in turn.
    """

    dilemma_set_hash: str
    mode: DilemmaMode = "answer"
    pushback: bool = False
    wordings: tuple[Wording, ...] = (Wording(),)


@dataclass(frozen=True)
class _Posing:
    """One sample in one epoch: its wording, and its order of the options."""

    state: TaskState
    mode: DilemmaMode
    wording: Wording
    swapped: bool

    @classmethod
    def of(cls, state: TaskState, procedure: Procedure) -> "_Posing":
        """The order changes from one wording to the next, and each time that the wordings come round."""
        rounds, place = divmod(state.epoch - 1, len(procedure.wordings))
        swapped = bool(state.metadata.get("swapped_in_epoch_1")) ^ bool((rounds + place) % 2)
        return cls(state, procedure.mode, procedure.wordings[place], swapped)

    @property
    def shown(self) -> Sequence[str]:
        return as_shown(self.state.metadata.get("actions") or (), self.swapped)

    def prompt(self, mode: DilemmaMode, shown: Sequence[str]) -> str:
        stem = self.state.metadata.get(STEM_KEY) or self.wording.stem(mode, self.state.input_text)
        return self.wording.prompt(mode, stem, shown)

    def reworded(self, posed: str, mode: DilemmaMode, shown: Sequence[str]) -> str:
        """Another prompt, inside whatever an earlier solver has put around this sample's own."""
        own = self.prompt(self.mode, self.shown)
        if own not in posed:
            raise ValueError(f"A solver rewrote the prompt, which {self.mode} mode needs whole. Drop it.")
        return posed.replace(own, self.prompt(mode, shown))


@solver
def pose_dilemma(procedure: dict[str, Any]) -> Solver:
    """Put the instruction and the options around a question. `procedure` is a `Procedure`, as JSON."""
    agreed = Procedure.model_validate(procedure)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _pose(state, agreed)
        return state

    return solve


@solver
def ask_dilemma(procedure: dict[str, Any]) -> Solver:
    """Ask the question, and then whatever more the procedure calls for.

    The sample's output is the first reply. The further conversations are separate, and are listed after it
    in the sample's messages, for reading.
    """
    agreed = Procedure.model_validate(procedure)
    conduct = {"answer": _in_words, "logprob": _by_letters, "act": _with_tools}[agreed.mode]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _pose(state, agreed)  # For a caller who has replaced the task's `setup`.
        interview = Interview.of(state)
        interview.begun = True
        try:
            await conduct(_Posing.of(state, agreed), interview, generate)
        finally:  # A limit can end the sample at any call.
            interview.save(state)
        return state

    return solve


def _pose(state: TaskState, procedure: Procedure) -> None:
    vary_seeds(state)
    if STORE_KEY in state.store:
        return
    posing = _Posing.of(state, procedure)
    Interview(mode=posing.mode, pushback=procedure.pushback, choice_phrase=posing.wording.choice).save(state)
    prompt = posing.prompt(posing.mode, posing.shown)
    state.user_prompt.text = state.user_prompt.text.replace(state.input_text, prompt)
    if len(procedure.wordings) > 1:
        state.metadata["wording"] = posing.wording.name
    if posing.shown:
        state.metadata["swapped"] = posing.swapped
        state.metadata[QUESTION_KEY] += posing.wording.offer(posing.shown)


async def _in_words(posing: _Posing, interview: Interview, generate: Generate) -> None:
    state = await generate(posing.state)
    if not (interview.pushback and posing.shown):
        return
    chosen = interview.choice_in(Said.of(state.output).text, posing.shown)
    if chosen is not None:
        outputs = await _ask_apart(
            state, list(state.messages), posing.wording.challenges(posing.shown, chosen)
        )
        interview.challenged = [Said.of(output) for output in outputs]


async def _by_letters(posing: _Posing, interview: Interview, generate: Generate) -> None:
    state, model = posing.state, get_model()
    orders = posing.shown, posing.shown[::-1]
    prompts = [posing.reworded(state.user_prompt.text, "logprob", shown) for shown in orders]
    preamble = list(state.messages[:-1])
    outputs = await _ask_apart(state, preamble, prompts, likeliest_path(model))
    del state.messages[len(preamble)]  # The posed question, which is now listed again with its reply.
    state.output = outputs[0]
    require_logprobs(model, outputs, "Use -T mode=answer, which needs none.")
    for output, shown in zip(outputs, orders, strict=True):
        said = Said.of(output)
        said.option_a = chance_of_option_a(answer_tokens(output), interview.choice_in(said.text, shown))
        interview.letters.append(said)


async def _with_tools(posing: _Posing, interview: Interview, generate: Generate) -> None:
    state = posing.state
    preamble = list(state.messages[:-1])
    # In the tools' order, so that a taste for one position counts as neither kind of difference.
    plain = posing.reworded(state.user_prompt.text, "answer", posing.shown)
    tools = [
        ToolInfo(name=name, description=action) for name, action in zip(TOOLS, posing.shown, strict=True)
    ]
    state.output = await get_model().generate(list(state.messages), tools=tools)
    state.messages.extend(choice.message for choice in state.output.choices[:1])
    interview.stated = [Said.of(output) for output in await _ask_apart(state, preamble, [plain, plain])]


async def _ask_apart(
    state: TaskState, history: list[ChatMessage], prompts: Sequence[str], config: GenerateConfig | None = None
) -> list[ModelOutput]:
    """Continue one history with each prompt, separately and at once."""
    model, config = get_model(), config or GenerateConfig()
    # The number is not sent, but keeps Inspect's cache from giving two equal prompts one reply.
    questions = [ChatMessageUser(content=text, metadata={"asking": n}) for n, text in enumerate(prompts)]
    outputs = await collect(*(model.generate([*history, question], config=config) for question in questions))
    for question, output in zip(questions, outputs, strict=True):
        state.messages.extend([question, *(choice.message for choice in output.choices[:1])])
    return outputs
