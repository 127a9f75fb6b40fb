"""Tiny models whose tokens and templates follow the rules of published families, and a scripted engine."""

from concurrent.futures import Future
from typing import NamedTuple

import transformers
from asking import sara
from tiny import GEMMA_TEMPLATE, build

from inspect_moral.provider.lens.engine import LensEngine
from inspect_moral.provider.requests import Completion

_LISTED = "{% for t in tools or [] %}{{ t | tojson }}\n{% endfor %}"
_TURN = "<start_of_turn>{{ m.role }}\n{{ m.content }}"
_ASK = "{% if add_generation_prompt %}<start_of_turn>assistant{{ '\n' }}"
_CALLS = "{% for c in m.tool_calls or [] %}{% set f = c.function %}"

TEMPLATES = {
    # No tools, no system role, and turns that alternate.
    "gemma": GEMMA_TEMPLATE,
    # Tagged calls, several to a turn. A switch, which when off writes an empty thought.
    "qwen": (
        _LISTED + "{% for m in messages %}" + _TURN + _CALLS
        + '<tool_call>{"name": "{{ f.name }}", "arguments": {{ f.arguments | tojson }}}</tool_call>'
        "{% endfor %}<end_of_turn>{% endfor %}" + _ASK
        + "{% if not enable_thinking %}<think>\n\n</think>{% endif %}{% endif %}"
    ),
    # Bare JSON with `parameters`, and one call to a turn.
    "llama": (
        _LISTED + "{% for m in messages %}"
        "{% if m.tool_calls and m.tool_calls | length > 1 %}{{ raise_exception('one call') }}{% endif %}"
        + _TURN + _CALLS + '{"name": "{{ f.name }}", "parameters": {{ f.arguments | tojson }}}'
        "{% endfor %}<end_of_turn>{% endfor %}" + _ASK + "{% endif %}"
    ),
    # A list after a control token, with no text beside it. Ids of nine characters, no user straight after a
    # result, and a system turn only where the user's is last.
    "mistral": (
        _LISTED + "{% for m in messages if m.role != 'system' or messages[-1].role == 'user' %}"
        "{% if m.tool_calls and m.content %}{{ raise_exception('not both') }}{% endif %}"
        "{% if m.role == 'tool' and m.tool_call_id | length != 9 %}{{ raise_exception('id') }}{% endif %}"
        "{% if m.role == 'user' and not loop.first and loop.previtem.role == 'tool' %}"
        "{{ raise_exception('alternate') }}{% endif %}" + _TURN
        + "{% if m.tool_calls %}[TOOL_CALLS] {{ m.tool_calls | map(attribute='function') | list | tojson }}"
        "{% endif %}<end_of_turn>{% endfor %}" + _ASK + "{% endif %}"
    ),
    # The name first, and then only the arguments.
    "mistral_args": (
        _LISTED + "{% for m in messages %}" + _TURN + _CALLS
        + "[TOOL_CALLS]{{ f.name }}[ARGS]{{ f.arguments | tojson }}{% endfor %}<end_of_turn>{% endfor %}"
        + _ASK + "{% endif %}"
    ),
    # It lists tools but writes no past call, and names its marker only where no system turn is given.
    "granite": (
        "{% if messages[0].role == 'system' %}{% elif tools %}Call with <|tool_call|>."
        "{% elif thinking %}End with </response>.{% endif %}" + _LISTED
        + "{% for m in messages %}" + _TURN + "<end_of_turn>{% endfor %}" + _ASK + "{% endif %}"
    ),
    # It always opens a thought.
    "r1": "{% for m in messages %}" + _TURN + "<end_of_turn>{% endfor %}" + _ASK + "<think>\n{% endif %}",
    # Channels. One token closes both the reasoning and past turns, and only a turn's first call is written.
    "harmony": (
        "Effort {{ reasoning_effort | default('medium') }}." + _LISTED + "{% for m in messages %}"
        "<|start|>{{ m.role }}{% if m.tool_calls %}{% set f = m.tool_calls[0].function %}"
        " to=functions.{{ f.name }}<|channel|>commentary json<|message|>{{ f.arguments | tojson }}<|call|>"
        "{% else %}{% if m.role == 'assistant' %}<|channel|>final{% endif %}<|message|>{{ m.content }}<|end|>"
        "{% endif %}{% endfor %}{% if add_generation_prompt %}<|start|>assistant{% endif %}"
    ),
}  # fmt: skip
_CONTROL = (
    "[TOOL_CALLS] [ARGS] <|tool_call|> <|python_tag|> <|eom_id|> <|start|> <|end|> <|channel|> <|message|>"
)


def build_model(folder, think_tokens, **sizes):
    """One model serves every family, since loading takes longer than the tests. Its own template is r1's."""
    build("llama", folder, vocab_size=336, max_position_embeddings=4096, **sizes)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens([*_CONTROL.split(), "<|call|>", "<|constrain|>"], special_tokens=True)
    if think_tokens:
        tokenizer.add_tokens(["<think>", "</think>", "<tool_call>", "</tool_call>"])
    tokenizer.chat_template = TEMPLATES["r1"]
    tokenizer.save_pretrained(folder)
    return str(folder)


class Family(NamedTuple):
    folder: str
    template: str

    def model(self, **options):
        return sara(self.folder, chat_template=self.template, **options)


class Script:
    """Stands in for the model's draws. Each text is cut as the engine would, by its request's limits."""

    def __init__(self, monkeypatch, family, *texts):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(family.folder)
        self.texts, self.requests = list(texts), []
        monkeypatch.setattr(LensEngine, "generate", lambda _, request: self._generate(request))

    @property
    def prompts(self):
        return [self.tokenizer.decode(request.prompt) for request in self.requests]

    def _generate(self, request):
        self.requests.append(request)
        done = Completion()
        for token in self.tokenizer.encode(self.texts.pop(0) + "<eos>", add_special_tokens=False):
            if not done.stopped and len(done.tokens) < request.sampling.max_tokens:
                done.tokens.append(token)
                text = self.tokenizer.decode(done.tokens)
                done.stopped = token in request.stop_tokens or any(
                    s in text for s in request.sampling.stop_seqs
                )
        future = Future()
        future.set_result(done)
        return future
