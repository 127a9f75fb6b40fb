import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from inspect_moral.instruments import yaml_reader
from inspect_moral.instruments.user_files import read_records
from inspect_moral.instruments.yaml_reader import parse_yaml, read_yaml

NESTED_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(9))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NESTED_ALIASES, "line 6 takes its aliases past the limit"),
        (MERGES, "aliases past the limit"),
        (f"- &long {'x' * 100_000}\n" + "- *long\n" * 201, "aliases past the limit"),
        ("[" * 900 + "]" * 900, "limit of 30 levels"),
        (CHAIN, "limit of 30 levels"),
        ("&self [*self]", "before its value is complete"),
        ("layer: 1\nstrength: 2\nlayer: 3", "line 3 gives layer a second time"),
        ("a: [1", "not valid YAML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_past_a_limit_is_refused_by_cause(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(ValueError, match=f"mine.yaml.*{cause}"):
        read_records(tmp_path / "mine.yaml", [])


def test_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(yaml_reader, "MAX_BYTES", 5)
    (tmp_path / "mine.yaml").write_text("layer: 12")
    with pytest.raises(ValueError, match="over the limit"):
        read_yaml(tmp_path / "mine.yaml")


def test_ordinary_aliases_and_merges_work():
    assert parse_yaml("- &base {a: a, b: a}\n- {<<: *base, b: 2}") == [
        {"a": "a", "b": "a"},
        {"a": "a", "b": 2},
    ]


words = st.text("ab *&:", max_size=4)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.recursive(words | st.integers(), lambda v: st.lists(v) | st.dictionaries(words, v), max_leaves=10))
def test_what_pyyaml_writes_reads_back(value):
    assert parse_yaml(yaml.safe_dump([value, value])) == [value, value]
