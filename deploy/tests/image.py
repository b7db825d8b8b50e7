"""The Dockerfile's last stage as a root folder, which bubblewrap runs a program in."""

import json
import re
import shutil
from pathlib import Path

from local_cluster import tools

from .programs import output

# What gcr.io/distroless/cc-debian13 has that a program could link to. This machine's own copies stand in.
BASE_LIBRARIES = re.compile(r"ld-linux.*|lib(c|m|gcc_s|stdc\+\+|ssl|crypto|z|zstd)\.so\.\d")
PROGRAMS = ("flagfall", "flagfall-loadtest")
ENGINE = "/usr/games/stockfish"


class Image:
    def __init__(self, folder: Path) -> None:
        text = (tools.ROOT / "Dockerfile").read_text().replace("\\\n", "")
        earlier, _, last = text.rpartition("\nFROM ")
        lines = [line.split(" ", 1) for line in last.splitlines()[1:] if re.match("[A-Z]", line)]
        self.instructions = dict(lines)
        self.variables = dict(each.split("=") for each in self.instructions["ENV"].split())
        self.root, stage = folder / "root", folder / "stage"

        _install(earlier, stage)
        for name in ("dev", "proc", "tmp"):
            (self.root / name).mkdir(parents=True)
        for *_, source, target in (rest.split() for word, rest in lines if word == "COPY"):
            shutil.copytree(f"{stage}{source}", f"{self.root}{target}", copy_function=shutil.move, dirs_exist_ok=True)
        for library in re.findall(r"(/\S+) \(0x", output("ldd", ENGINE, *map(tools.find, PROGRAMS))):
            if BASE_LIBRARIES.fullmatch(Path(library).name):
                Path(f"{self.root}{library}").parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(library, f"{self.root}{library}")

    def listed(self, instruction: str) -> list[str]:
        return list(json.loads(self.instructions[instruction]))

    def command(self, arguments: list[str], volumes: Path) -> list[str]:
        """As the image's user, with its variables. Only its volumes can be written, and they are kept in `volumes`."""
        user, group = self.instructions["USER"].split(":")
        flags = ["--unshare-user", "--uid", user, "--gid", group, "--ro-bind", str(self.root), "/", "--dev", "/dev"]
        flags += ["--ro-bind", "/proc", "/proc", "--die-with-parent", "--setenv", "PATH", "/usr/local/bin"]
        for name, value in self.variables.items():
            flags += ["--setenv", name, value]
        for path in self.listed("VOLUME"):
            Path(f"{volumes}{path}").mkdir(parents=True, exist_ok=True)
            flags += ["--bind", f"{volumes}{path}", path]
        return ["bwrap", *flags, *arguments]


def _install(stages: str, folder: Path) -> None:
    """Runs the steps that lay the image's files out, under `folder` and on the programs that are already built."""
    folder.mkdir()
    for step in re.findall(r"(?:RUN|&&) ((?:install|mkdir) [^&\n]+)", stages):
        moved = re.sub(r" (/image|/data)\b", rf" {folder}\1", step)
        output("sh", "-c", re.sub(r"target/release/(\S+)", lambda built: tools.find(built[1]), moved))
