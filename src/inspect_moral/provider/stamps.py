"""Keeps the digest of a provider's files in its model's config.

Inspect knows a model by its name, arguments and config, and lets a provider change only the last. An eval set
then takes a changed file for another model, and a retry hands back the digest that it began with. The digest
is kept as a header, the one setting that takes any text and changes no reply.
"""

from inspect_ai.model import GenerateConfig
from pydantic_core import to_jsonable_python

from inspect_moral.instruments.fingerprint import fingerprint

_PREFIX = "x-sara-files-"


class Stamp:
    """One provider's header.

    Args:
        config: The model's config.
        owner: Tells this provider from others with the same config. It counts as a log would record it.
    """

    def __init__(self, config: GenerateConfig, owner: object) -> None:
        self._config = config
        self._header = _PREFIX + fingerprint(to_jsonable_python(owner, exclude_none=True))
        self._inherited = (config.extra_headers or {}).get(self._header)
        self._renewed: str | None = None

    @property
    def digest(self) -> str | None:
        """What the log of a running task has recorded."""
        return self._inherited or self._renewed

    def renew(self, current: str | None) -> None:
        """Record the digest, unless an earlier run did."""
        self._renewed = current
        if current and not self._inherited:
            self._config.extra_headers = (self._config.extra_headers or {}) | {self._header: current}

    def check(self, current: str | None, in_task: bool) -> None:
        """Refuse files other than those that an earlier run, or the log of the running task, has recorded."""
        if (self.digest if in_task else self._inherited) not in (None, current):
            raise ValueError(
                "The model's weights, adapter, `pairs` or `vector` have changed since this run began, so old "
                "and new answers would mix. Restore them, or start a new run with a new config."
            )


def remove_stamps(config: GenerateConfig) -> None:
    """Keep them out of one request. The models of a `--model` list share a config, those of APIs too."""
    if config.extra_headers:
        kept = {name: value for name, value in config.extra_headers.items() if not name.startswith(_PREFIX)}
        config.extra_headers = kept or None
