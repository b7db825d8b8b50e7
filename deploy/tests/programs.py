"""Runs a program to its end, and gives what it printed."""

import os
import subprocess
from typing import Any

from local_cluster import tools

Json = Any
PATIENCE_S = 90
# What reaches a child of the caller's environment. Proxies, kubeconfigs and FLAGFALL_* settings do not.
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C", "NO_COLOR": "1"}


def call(*arguments: str, environment: dict[str, str] | None = None) -> tuple[int, str]:
    """Runs a short command, and gives its status and all that it printed."""
    done = subprocess.run(
        [tools.find(arguments[0], "run `make test-deploy`"), *arguments[1:]],
        cwd=tools.ROOT,
        env=ENVIRONMENT | (environment or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE_S,
        check=False,
    )
    return done.returncode, done.stdout


def output(*arguments: str, environment: dict[str, str] | None = None) -> str:
    status, printed = call(*arguments, environment=environment)
    assert status == 0, f"{' '.join(arguments)} failed:\n{printed}"
    return printed
