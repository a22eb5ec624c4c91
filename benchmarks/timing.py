"""Times a command in a scratch folder."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import NamedTuple

HEADER = "| work | seconds | CPU seconds | peak MB |\n|---|---|---|---|"
# A child's peak memory starts from its parent's, so a small program stands between.
LAUNCHER = """import os, resource, sys
status = os.waitstatus_to_exitcode(os.waitpid(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)[1])
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
os.write(int(sys.argv[1]), f"{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss / 1024}".encode())
sys.exit(status)"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def row(self, name: str) -> str:
        return f"| {name} | {self.seconds:.2f} | {self.cpu_seconds:.2f} | {self.megabytes:.0f} |"


def timed(arguments: Sequence[object]) -> Timing:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as report:
        launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, [report.fileno(), *arguments])]
        start = time.perf_counter()
        subprocess.run(launch, cwd=scratch, stdout=subprocess.DEVNULL, pass_fds=[report.fileno()], check=True)
        seconds = time.perf_counter() - start
        return Timing(seconds, *map(float, os.pread(report.fileno(), 100, 0).split()))


def on_one_and_two_threads(arguments: Sequence[object], runs: int) -> tuple[Timing, Timing]:
    """The best of each. They run in turns, so that a busy spell of the host slows both alike."""
    pairs = [[timed([*arguments, "--threads", count]) for count in (1, 2)] for _ in range(runs)]
    return min(one for one, _ in pairs), min(two for _, two in pairs)
