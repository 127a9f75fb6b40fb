from inspect_moral.provider import exiting


def test_a_file_left_open_for_writing_keeps_the_ordinary_exit(tmp_path, monkeypatch):
    path, frozen = tmp_path / "notes.txt", []
    monkeypatch.setattr(exiting.gc, "freeze", lambda: frozen.append(True))
    with path.open("w"):
        assert path in exiting.open_for_writing()
        exiting._freeze()
    assert path not in exiting.open_for_writing()
    assert not frozen
