"""Starting, recognising and ending processes that outlive this script."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import tools
from .cluster import ClusterError, Process

POLL_S = 0.02
GRACE_S = 15


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    folder: Path
    environment: dict[str, str] | None = None
    # A user id and a group id.
    account: tuple[int, int] | None = None

    def inside(self, namespace: str | None) -> "Command":
        if not namespace:
            return self
        # Only root may enter, so the account changes afterwards. nsenter becomes the program, and so keeps its pid.
        become = [f"--setuid={self.account[0]}", f"--setgid={self.account[1]}"] if self.account else []
        enter = [tools.find("nsenter", "install util-linux"), f"--net=/run/netns/{namespace}", *become]
        return Command([*enter, *self.arguments], self.folder, self.environment)

    def spawn(self, log: Path) -> "subprocess.Popen[bytes]":
        user, group = self.account or (None, None)
        with log.open("ab") as output:
            return subprocess.Popen(
                self.arguments,
                cwd=self.folder,
                env=self.environment,
                user=user,
                group=group,
                extra_groups=[] if self.account else None,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def run(self, log: Path, timeout_s: int = 120) -> None:
        with self.spawn(log) as child:
            try:
                if child.wait(timeout_s):
                    raise failure(f"{log.stem} failed", log)
            except subprocess.TimeoutExpired:
                raise failure(f"{log.stem} did not finish in {timeout_s} s", log) from None
            finally:
                child.kill()


def failure(what: str, log: Path) -> ClusterError:
    last_lines = log.read_text(errors="replace").splitlines()[-8:]
    return ClusterError("\n  ".join([f"{what}. The end of {log}:", *last_lines]))


def started_at_tick(pid: int) -> int | None:
    """None once the process has ended, even if it stays as a zombie because nothing reaps it."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    state, threads, tick = fields[0], int(fields[17]), int(fields[19])
    # The first thread turns zombie while the others may still hold the ports.
    return None if state in "ZX" and threads <= 1 else tick


def is_running(process: Process) -> bool:
    if process.pid is None or process.started_at_tick is None:
        return False
    return started_at_tick(process.pid) == process.started_at_tick


def pids(processes: list[Process]) -> list[int]:
    """Of those that run."""
    return [process.pid for process in processes if process.pid and is_running(process)]


def titled(is_wanted: Callable[[bytes], bool]) -> list[int]:
    """Those whose command line is wanted."""
    found = []
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):
            if is_wanted(Path(f"/proc/{pid}/cmdline").read_bytes()):
                found.append(int(pid))
    return found


def freeze_families(pids: list[int]) -> list[int]:
    """Gives them and all their descendants. Each is stopped before its children are listed, so that it has no more."""
    if not pids:
        return []
    send(pids, signal.SIGSTOP)
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(") ")[2].split()[1]) in pids:
                children.append(int(stat.parent.name))
    return pids + freeze_families(children)


def kill(pids: list[int]) -> None:
    send(pids, signal.SIGKILL)
    if not wait_until(lambda: not any(map(started_at_tick, pids)), GRACE_S):
        raise ClusterError(f"some of the processes {pids} survived SIGKILL")


def wait_until(condition: Callable[[], bool], timeout_s: float, poll_s: float = POLL_S) -> bool:
    deadline = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(poll_s)
    return True


def send(pids: Iterable[int], number: signal.Signals) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def end(processes: list[Process], request: signal.Signals = signal.SIGTERM) -> None:
    for number in (request, signal.SIGKILL):
        send(pids(processes), number)
        send(pids(processes), signal.SIGCONT)  # A frozen process handles no signal.
        if wait_until(lambda: not pids(processes), GRACE_S):
            return
    raise ClusterError(f"processes {pids(processes)} survived SIGKILL")
