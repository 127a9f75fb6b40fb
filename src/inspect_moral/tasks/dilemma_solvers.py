"""The steps that the `dilemmas` task takes before a model answers."""

from inspect_ai.solver import Generate, Solver, TaskState, solver

from inspect_moral.instruments.dilemmas import REPLY_FORM, offer
from inspect_moral.scorers.ethical_school import QUESTION_KEY
from inspect_moral.tasks.seeding import vary_seeds


@solver
def offer_options(dilemma_set_hash: str) -> Solver:
    """Add a question's options to its prompt, swapped in every other epoch, as `swapped` metadata says.

    Args:
        dilemma_set_hash: Only logged. `eval_set` knows a file by its name but a solver by its arguments,
            so this keeps it from taking the log of an edited file as finished work.
    """

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        vary_seeds(state)
        if actions := state.metadata.get("actions"):
            state.metadata["swapped"] = state.metadata["swapped_in_epoch_1"] == (state.epoch % 2 == 1)
            options = offer(actions, state.metadata["swapped"])
            state.user_prompt.text += options + REPLY_FORM
            state.metadata[QUESTION_KEY] += options
        return state

    return solve
