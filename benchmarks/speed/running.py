"""Running Python on a number of cores, and printing what it took."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

# A process inherits its parent's peak memory, so each is started from this small one.
LAUNCHER = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[2:]], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def run(*arguments: object, cores: int = 1, **variables: str) -> Run:
    """Run Python. Return the time that a case printed, or else its whole time, and its peak memory."""
    command = [sys.executable, "-c", LAUNCHER, str(cores), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | variables)
    if result.returncode:
        sys.exit(result.stderr)
    *printed, whole, megabytes = result.stdout.split()
    return Run(float(printed[-1] if str(arguments[0]).endswith("cases.py") else whole), float(megabytes))


@cache
def case(*arguments: object, cores: int = 1) -> Run:
    return run(Path(__file__).with_name("cases.py"), *arguments, cores=cores)


@cache
def gogi(*arguments: object, cores: int = 1) -> Run:
    return run("-m", "gogi", *arguments, cores=cores)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")
