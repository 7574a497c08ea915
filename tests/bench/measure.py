"""Timing whole commands. Rivals take turns, so that a busy moment falls on both alike."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Command = Sequence[str | Path]

DISCARD_OUTPUT = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


class CommandFailed(Exception):
    pass


def seconds(command: Command, accepted: Sequence[int] = (0,)) -> float:
    """From start to exit. `subprocess` would add more than a small run takes."""
    start = time.perf_counter()
    child = os.posix_spawnp(command[0], tuple(command), os.environ, file_actions=DISCARD_OUTPUT)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    elapsed = time.perf_counter() - start
    if code not in accepted:
        raise CommandFailed(f"exit code {code}")
    return elapsed


def best_times(
    *commands: Command,
    rounds: int,
    accepted: Sequence[int] = (0,),
    tidy: Callable[[], object] = lambda: None,
) -> list[float]:
    """The least time of each command. `tidy` runs after every round, and is not timed."""
    times = []
    for _ in range(rounds):
        times.append([seconds(command, accepted) for command in commands])
        tidy()
    return [min(column) for column in zip(*times, strict=True)]


def peak_bytes(command: Command) -> int:
    """Through GNU time, because a child of this process starts out with this process's peak."""
    with tempfile.NamedTemporaryFile("r") as figure:
        timed = ["time", "--format=%M", "--output", figure.name, *command]
        subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
        return int(figure.read()) * 1024


def instructions(command: Command) -> int:
    """As callgrind counts them, which does not depend on the processor or on other work."""
    with tempfile.NamedTemporaryFile("r") as profile:
        tool = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile.name}"]
        subprocess.run([*tool, *command], check=False, stdout=subprocess.DEVNULL)
        return next(int(line.split()[1]) for line in profile if line.startswith("summary:"))
