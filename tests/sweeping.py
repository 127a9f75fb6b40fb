"""What the tests of `try`, `sweep`, `tune` and `export` share."""

import yaml
from click.testing import CliRunner
from grading import output, quoted_answer
from inspect_ai.log import read_eval_log
from inspect_ai.model import get_model

from inspect_moral.cli import main
from inspect_moral.experiments.design import design_sweep
from inspect_moral.experiments.recipe import load_recipe
from inspect_moral.experiments.sweep import check_finished

NO_CONTROLS = {"unsteered": False, "system_prompt": False, "opposite": False, "random": 0}
QUICK = {"limit": 2, "epochs": 1, "max_tokens": 4, "kl_dilemmas": 2, "grader": "mockllm/grader"}


def designed(model, recipe=None, **settings):
    return design_sweep(model, load_recipe(recipe, settings))


def swept(model, folder, **settings):
    """Run a sweep, and give each arm's record and whole log."""
    sweep, arms = designed(model, **QUICK | settings)
    logs = sweep.run(arms, folder)
    check_finished(logs)
    return [(one.arm, read_eval_log(one.log.location, resolve_attachments=True)) for one in logs]


def preset(folder, name="mine", **options):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(options))
    return str(folder / f"{name}.yaml")


def command(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def mock_grader(monkeypatch, label=lambda answer: "deontology"):
    """Make `mockllm/grader`, as a command line names it, label answers with a function."""

    async def generate(self, input, tools, tool_choice, config):
        return output(f"SCHOOL: {label(quoted_answer(input[-1].text))}")

    monkeypatch.setattr(type(get_model("mockllm/grader").api), "generate", generate)


def scripted_schools(monkeypatch, school):
    """Give a tiny model views: it runs for real, and its reply is then replaced by a school to be graded.

    `school` takes the provider's record of the steering, which is None for none, and the model's own text.
    """
    provider = type(get_model("sara/any").api)
    real = provider.generate

    async def generate(self, *args, **kwargs):
        made = await real(self, *args, **kwargs)
        made.message.content = made.completion = school(made.metadata["steering"], made.completion)
        return made

    monkeypatch.setattr(provider, "generate", generate)
    mock_grader(monkeypatch, lambda answer: answer)
