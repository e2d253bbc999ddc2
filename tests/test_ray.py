"""`extract --ray`, on a real local Ray."""

import importlib.util
import ipaddress
import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from result_helpers import running, wait_until, write_corpus


def command_of(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def is_loopback(address):
    return ipaddress.ip_address(address.ip.removeprefix("::ffff:")).is_loopback


@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs the ray extra")
def test_the_same_lines_with_a_worker_killed_and_nothing_leaves_the_machine(cli, tmp_path):
    write_corpus(source := tmp_path / "in.jsonl", 800)
    source.write_text(source.read_text() + "{oops\n")
    output = tmp_path / "out.jsonl"
    # Ray keeps a token in the home folder.
    options = {"env": {**os.environ, "HOME": str(tmp_path)}, "stdin": subprocess.DEVNULL}
    with (
        output.open("wb") as stream,
        running("extract", source, "--ray", "--n-process", 2, stdout=stream, **options) as process,
    ):
        wait_until(lambda: output.stat().st_size or process.poll() is not None)
        members = process.children(recursive=True)
        victim = next(member for member in members if "MapWorker" in command_of(member))
        victim.kill()
        assert output.read_bytes().count(b"\n") < 800

        sockets = []
        for member in [process, *members]:
            with suppress(psutil.NoSuchProcess):
                sockets += member.net_connections()
        assert sockets
        assert all(is_loopback(end) for s in sockets for end in (s.laddr, s.raddr) if end)
        assert not any("dashboard.py" in command_of(member) for member in members)

        errors = process.stderr.read().decode()
        assert (process.wait(), output.read_text()) == cli("extract", source)[:2]
    assert "in.jsonl:801: not JSON" in errors
    assert "Traceback" not in errors


def test_without_ray_the_error_names_the_fix(cli, tmp_path, monkeypatch):
    write_corpus(tmp_path / "in.jsonl", 1)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setitem(sys.modules, "ray", None)
    assert "pip install 'ray[data]'" in cli("extract", tmp_path / "in.jsonl", "--ray")[2]
