"""The command as a process: pipes, terminals and signals."""

import os
import select
import shlex
import signal
import subprocess
import sys
from functools import partial

import pytest

import bjcalc

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a pseudo-terminal")


def start(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **more):
    command = [sys.executable, "-m", "bjcalc", *shlex.split(line)]
    return subprocess.Popen(
        command, stdout=stdout, stderr=stderr, env=os.environ | {"TERM": "xterm"}, **more
    )


def test_the_version():
    assert start("--version").communicate()[0].decode().split() == ["bjcalc", bjcalc.__version__]


@pytest.mark.slow
@linux
@pytest.mark.parametrize("line", ["edge", "deals", "sweep --vary decks --vary peek --jobs 2"])
def test_a_closed_pipe_is_no_disagreement(line):
    process = start(line)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@linux
def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        process = start("edge", stdout=full)
    assert process.stderr.read() == b"bjcalc: stdout: No space left on device\n"
    assert process.wait() == 3


@linux
def test_a_long_step_shows_progress_and_ctrl_c_ends_it():
    screen, terminal = os.openpty()
    # A shell's background job ignores Ctrl-C, and hands that on to its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = start("edge --verify --exact --decks 1", stderr=terminal, preexec_fn=heed)
    os.close(terminal)
    shown = b""
    while b"Recursion" not in shown:
        shown += os.read(screen, 1000)
    assert b"takes minutes" in shown
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 130)
    os.close(screen)


@linux
def test_work_with_no_steps_shows_progress_too():
    """It waits for a chart that never comes."""
    screen, terminal = os.openpty()
    with start("check chart /dev/stdin", stdin=subprocess.PIPE, stderr=terminal) as process:
        shown = b""
        while b"Working" not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 1000)
        process.kill()
    os.close(terminal)
    os.close(screen)
    assert b"Working" in shown
