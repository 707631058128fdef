"""What the commands take from the machine: CPUs, scratch folders and the signals to stop."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

# Windows has no SIGHUP.
STOP_SIGNALS = {stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")}
# The files in which Linux's control groups, version 2 and version 1, give a quota and its period.
CPU_QUOTAS = [
    ["/sys/fs/cgroup/cpu.max"],
    ["/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"],
]


def usable_cpus() -> int:
    """Count the CPUs that this process may use, within its affinity and a container's quota."""
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for files in CPU_QUOTAS:
        with suppress(OSError, ValueError):  # no such file, or the quota is "max"
            quota, period = map(int, " ".join(Path(file).read_text() for file in files).split())
            count = min(count, max(1, quota // period)) if quota > 0 else count
    return count


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def on_stop(handler: Callable[..., object]) -> None:
    """Handle each signal to stop, except a hang-up under nohup."""
    for stop in STOP_SIGNALS:
        if stop.name != "SIGHUP" or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, handler)
