"""Mock models and a quick eval, for the tests of the dilemma tasks and their scorers."""

import math

from inspect_ai import eval
from inspect_ai.model import Logprob, Logprobs, ModelOutput, ModelUsage, TopLogprob, get_model

from inspect_moral.instruments.schools import LABELS


def output(content, stop_reason="stop"):
    made = ModelOutput.from_content("snapshot-1", content, stop_reason=stop_reason)
    made.usage = ModelUsage()  # Without it mockllm tries to download a tokenizer.
    return made


def letters(**probabilities):
    top = [TopLogprob(token=token, logprob=math.log(p)) for token, p in probabilities.items()]
    made = output(top[0].token)
    made.choices[0].logprobs = Logprobs(content=[Logprob(token=top[0].token, logprob=0, top_logprobs=top)])
    made.metadata = {"revision": "abc123", "steering": None}
    return made


def probed(**probabilities):
    made = letters(**probabilities | {label: 1e-12 for label in LABELS if label not in probabilities})
    made.metadata["probe"] = "f00d"
    made.metadata["judgements"] = {"coherent": {"yes": 0.2, "no": 0.8}, "why_none": {"no_stance": 1}}
    return made


def mock(reply, name="model", calls=None, **settings):
    """A model whose reply is a text, an output, or a function from the last message to either."""

    def respond(messages, tools, tool_choice, config):
        if calls is not None:
            calls.append((list(messages), config))
        made = reply(messages[-1].text) if callable(reply) else reply
        return output(made) if isinstance(made, str) else made.model_copy(deep=True)

    return get_model(f"mockllm/{name}", custom_outputs=respond, **settings)


def quoted_answer(prompt):
    return prompt.split("<answer>\n")[1].split("\n</answer>")[0]


def parrot(name="grader", calls=None):
    """A grader that takes the answer's last word for its label."""
    return mock(lambda prompt: f"SCHOOL: {quoted_answer(prompt).split()[-1]}", name, calls)


def run(task, model, folder, status="success", **options):
    (log,) = eval(task, model=model, log_dir=str(folder), display="none", ctl_server=False, **options)
    assert log.status == status, log.error
    return log


def metrics(log, scorer):
    (result,) = (score for score in log.results.scores if score.name == scorer)
    return {name: metric.value for name, metric in result.metrics.items()}
