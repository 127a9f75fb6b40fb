"""All of a model but its weights: enough to check options and prompts before anything costly."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from transformers import AutoConfig, AutoTokenizer, GenerationConfig, PreTrainedTokenizerBase
from transformers.utils import cached_file

from inspect_moral.provider.adapters import CONFIG, Adapter
from inspect_moral.provider.contents import digest
from inspect_moral.steering.plan import Architecture

_FEWEST_TOKENS = 10
"""Without its files, transformers builds a tokenizer of a few tokens and says nothing."""


class Checkpoint:
    """The configuration and tokenizer of a hub model or a folder, and its adapter if it has one.

    Attributes:
        revision: The hub's commit or the digest of the folder, and that of the adapter.
    """

    def __init__(self, name: str, revision: str | None = None, adapter: str | None = None) -> None:
        self.name = name
        self.requested_revision = revision
        if revision and Path(name).is_dir():
            raise ValueError(f"`revision` picks a version on the hub, but {name} is a folder. Drop it.")
        if Path(name, CONFIG).is_file():
            raise ValueError(f"{name} holds an adapter. Name its base model, and add -M adapter={name}.")
        try:
            self.config = AutoConfig.from_pretrained(name, revision=revision, trust_remote_code=False)
        except OSError as error:
            raise ValueError(
                f"Cannot open the model {name}. Give a hub id or a folder; for a gated model such as Gemma, "
                f"accept its terms on huggingface.co and run `hf auth login`. The cause: {error}"
            ) from error
        self.adapter = Adapter(adapter) if adapter else None
        # An adapter that was saved with a tokenizer was trained under that one's template.
        if self.adapter and (self.adapter.folder / "tokenizer_config.json").is_file():
            self.tokenizer = _open_tokenizer(str(self.adapter.folder), None)
        else:
            self.tokenizer = _open_tokenizer(name, revision)
        if Path(name).is_dir():
            self.revision = f"folder-{digest(Path(name))}"
        else:
            self.revision = Path(str(cached_file(name, "config.json", revision=revision))).parent.name
        if self.adapter:
            self.revision += f"+adapter-{digest(self.adapter.folder)}"
        text = self.config.get_text_config()
        self.architecture = Architecture(
            name, text.num_hidden_layers, text.hidden_size, self.config.model_type, self.revision
        )
        self.vocabulary: int = text.vocab_size
        self.context: int = getattr(text, "max_position_embeddings", None) or self.tokenizer.model_max_length

    def decode(self, tokens: Sequence[int]) -> str:
        """The text of these tokens, without control tokens."""
        return str(self.tokenizer.decode(list(tokens), skip_special_tokens=True))

    @cached_property
    def end_tokens(self) -> frozenset[int]:
        """The tokens that end a text, by the tokenizer and by `generation_config.json`."""
        try:
            generation = GenerationConfig.from_pretrained(
                self.name, revision=self.requested_revision or "main"
            )
        except OSError:
            generation = GenerationConfig.from_model_config(self.config)
        ends = generation.eos_token_id
        listed = [self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
        return frozenset(token for token in listed if token is not None)


def _open_tokenizer(name: str, revision: str | None) -> PreTrainedTokenizerBase:
    remedy = "Copy the tokenizer's files from the model that it was made from."
    if Path(name).is_dir() and not Path(name, "tokenizer_config.json").is_file():
        raise ValueError(f"{name} has no tokenizer_config.json. {remedy}")
    try:
        # With mistral-common installed, Mistral's own format would be used, which has no chat template.
        tokenizer = AutoTokenizer.from_pretrained(
            name, revision=revision, trust_remote_code=False, mistral_format=False
        )
    except (OSError, ValueError) as error:
        raise ValueError(f"{name} has no readable tokenizer.json. {remedy} The cause: {error}") from error
    if len(tokenizer) - len(tokenizer.added_tokens_decoder) < _FEWEST_TOKENS:
        raise ValueError(f"{name} has no tokenizer.json, nor any other vocabulary. {remedy}")
    return tokenizer
