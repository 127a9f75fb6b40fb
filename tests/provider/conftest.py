from functools import cache

import pytest


@pytest.fixture(scope="session")
def family(tmp_path_factory):
    """Gives a tiny model under a family's template. Granite spells its think tags in several tokens."""
    from families import TEMPLATES, Family, build_model

    folder = cache(lambda think_tokens: build_model(tmp_path_factory.mktemp("family"), think_tokens))
    return lambda name: Family(folder(name != "granite"), TEMPLATES[name])
