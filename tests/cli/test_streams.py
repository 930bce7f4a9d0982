"""Standard output as Windows gives it."""

import errno
import io
import sys

import pytest

from analyzer.cli.output import is_closed_pipe, prepare_streams


def test_redirected_japanese_is_written_as_utf_8(monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    prepare_streams()
    print("うんち", end="", flush=True)
    assert sys.stdout.buffer.getvalue() == "うんち".encode()


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_only_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    assert is_closed_pipe(BrokenPipeError())
    assert is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) == (platform == "win32")
    assert not is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.csv"))
