"""Runs what a container would run as a plain process, on a loopback address of its own."""

import atexit
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from local_cluster import processes, tools
from local_cluster.request import request

from .programs import ENVIRONMENT, PATIENCE_S, output

ANY_ADDRESS = re.compile(r"\b0\.0\.0\.0\b")
PATH = re.compile(r"/[\w./-]+")
NAMED_ENDPOINT = re.compile(r"(?<![\w.-])[a-z][a-z0-9.-]*:\d{2,5}\b")


@dataclass
class Container:
    name: str
    image: str
    # The first is the program, which is the image's entry point if the container names none.
    arguments: list[str]
    environment: dict[str, str]
    files: dict[str, bytes] = field(default_factory=dict)


class Machine:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="flagfall-deploy-"))
        self.folder.chmod(0o755)
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        # Where each `name:port` that a container may dial is found here.
        self.endpoints: dict[str, str] = {}
        self._addresses: dict[str, str] = {}
        self._network = f"127.{random.randrange(64, 255)}.{random.randrange(256)}"
        atexit.register(self.close)

    def close(self) -> None:
        for name in self.children:
            self._signal(name)
        for name in list(self.children):
            self.stop(name)
        if not os.environ.get("KEEP_LOGS"):
            shutil.rmtree(self.folder, ignore_errors=True)

    def address(self, name: str) -> str:
        return self._addresses.setdefault(name, f"{self._network}.{len(self._addresses) + 2}")

    def log(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def write(self, name: str, content: str | bytes) -> str:
        path = self.folder / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def localise(self, container: Container) -> Container:
        """The same container, with only its paths, its wildcard address and the names that it dials replaced."""
        paths = {path: self.write(f"{container.name}.root{path}", text) for path, text in container.files.items()}

        def here(text: str) -> str:
            dialled = NAMED_ENDPOINT.sub(lambda found: self.endpoints[found[0]], text)
            placed = PATH.sub(lambda found: paths.get(found[0], found[0]), dialled)
            return ANY_ADDRESS.sub(self.address(container.name), placed)

        environment = {name: here(value) for name, value in container.environment.items()}
        return Container(container.name, container.image, list(map(here, container.arguments)), environment)

    def start(
        self,
        name: str,
        arguments: list[str],
        environment: dict[str, str] | None = None,
        account: tuple[int, int] | None = None,
    ) -> None:
        assert name not in self.children, f"{name} is running"
        command = [tools.find(arguments[0], "run `make test-deploy`"), *arguments[1:]]
        variables = ENVIRONMENT | (environment or {})
        self.children[name] = processes.Command(command, self.folder, variables, account).spawn(self.log(name))

    def run(self, container: Container) -> None:
        local = self.localise(container)
        self.start(local.name, local.arguments, local.environment)

    def finish(self, name: str) -> int:
        status = self.children[name].wait(PATIENCE_S)
        del self.children[name]
        return status

    def succeed(self, name: str) -> str:
        if self.finish(name):
            raise AssertionError(f"{name} failed:\n{self.log(name).read_text()[-3000:]}")
        return self.log(name).read_text()

    def stop(self, name: str) -> int:
        self._signal(name)
        child = self.children.pop(name)
        with suppress(subprocess.TimeoutExpired):
            child.wait(30)
        child.kill()
        return child.wait()

    def _signal(self, name: str) -> None:
        # For Postgres, SIGTERM would wait for every client to leave.
        self.children[name].send_signal(signal.SIGINT if "postgres" in name else signal.SIGTERM)

    def until(self, name: str, what: str, condition: Callable[[], object]) -> None:
        """Waits for something of a process, which must not end meanwhile."""
        child = self.children[name]
        if not processes.wait_until(lambda: child.poll() is not None or bool(condition()), PATIENCE_S):
            raise processes.failure(f"{name} never {what}", self.log(name))
        if child.poll() is not None:
            raise processes.failure(f"{name} ended", self.log(name))

    def until_listening(self, name: str, port: int) -> None:
        def listens() -> bool:
            with socket.socket() as probe:
                return probe.connect_ex((self.address(name), port)) == 0

        self.until(name, "listened", listens)

    def admin(self, name: str, path: str) -> tuple[int, str]:
        return request(f"http://{self.address(name)}:8081{path}")

    def until_ready(self, name: str) -> None:
        self.until(name, "became ready", lambda: self.admin(name, "/readyz")[0] == 200)


def unread_variables(container: Container) -> set[str]:
    """A misspelt flag stops the server, but a misspelt variable would be ignored."""
    known = re.findall(r"FLAGFALL_\w+", output(*container.arguments[:2], "--help"))
    return {name for name in container.environment if name.startswith("FLAGFALL_")} - set(known)
