"""LoRA adapters, which PEFT folds into the weights."""

from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"


class Adapter:
    """An adapter in a folder or on the hub, checked without its base model.

    Attributes:
        folder: Where its files are on this machine.
    """

    def __init__(self, name: str) -> None:
        from peft import LoraConfig, PeftConfig

        self.name = name
        try:
            wanted = [CONFIG, WEIGHTS, "*token*", "chat_template.jinja", "vocab.json", "merges.txt"]
            self.folder = Path(
                name if Path(name).is_dir() else snapshot_download(name, allow_patterns=wanted)
            )
        except (OSError, HFValidationError) as error:
            raise ValueError(f"Cannot open the adapter {name}. Give a hub id or a folder: {error}") from error
        for file in (CONFIG, WEIGHTS):
            if not (self.folder / file).is_file():
                raise ValueError(f"The adapter {name} has no {file}. Save it with PEFT's `save_pretrained`.")
        config = PeftConfig.from_pretrained(str(self.folder))
        if not isinstance(config, LoraConfig) or config.alora_invocation_tokens:
            raise ValueError(f"{name} is not a plain LoRA adapter, the only kind that can be loaded here.")
        self.config: LoraConfig = config

    def merge_into(self, model: Any) -> None:
        """Change a transformers model in place, or refuse an adapter that was made for another."""
        from peft import PeftModel

        mismatch = f"The adapter {self.name} does not fit this model. Name the model that it was trained on"
        try:
            adapted = PeftModel(model, self.config)
            loaded = adapted.load_adapter(str(self.folder), "default", torch_device="cpu")
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"{mismatch}: {str(error)[:300]}") from error
        if odd := [*loaded.missing_keys, *loaded.unexpected_keys]:
            raise ValueError(f"{mismatch}: only one of the two has {odd[0]}.")
        adapted.merge_and_unload(safe_merge=True)
