from ops import cli


def test_with_no_token_and_no_terminal_run_explains_and_prints_the_demo(
    monkeypatch, tmp_path, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ops.logs.set_up", lambda *_: None)
    for name in ("DISCORD_TOKEN", "DREAMTABLE_TOKEN", "DREAMTABLE_CONFIG"):
        monkeypatch.delenv(name, raising=False)
    assert cli.main(["run", "--or-try"]) == 0
    said = capsys.readouterr().out
    for part in ("no Discord token", "DM to Ann", "DM to Bo", "[Rematch]", "First across"):
        assert part in said
    assert "went wrong" not in said
    assert list(tmp_path.iterdir()) == []
