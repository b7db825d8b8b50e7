"""Finds the programs that a cluster runs."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from .cluster import ClusterError

ROOT = Path(__file__).resolve().parents[2]
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("FLAGFALL_CACHE") or USER_CACHE / "flagfall").absolute()
FOR_FAULTS = "run `make fault-tools`"


def find(program: str | Path, remedy: str = "run `make tools`") -> str:
    # Debian keeps HAProxy in /usr/sbin, which only root has on its path.
    found = shutil.which(program, path=f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:{CACHE / 'bin'}")
    if not found:
        raise ClusterError(f"there is no program {program}: {remedy}")
    return os.path.abspath(found)


@functools.cache
def postgres(program: str) -> str:
    folder = subprocess.run([find("pg_config"), "--bindir"], capture_output=True, text=True, check=False).stdout
    return find(Path(folder.strip(), program))


def kafka_jars() -> Path:
    jars = Path(os.environ.get("KAFKA_HOME") or CACHE / "kafka", "libs").absolute()
    if not any(jars.glob("kafka_*.jar")):
        remedy = "correct KAFKA_HOME" if os.environ.get("KAFKA_HOME") else "run `make tools`"
        raise ClusterError(f"there is no Apache Kafka in {jars}: {remedy}")
    return jars


def patroni_packages() -> Path:
    if not (CACHE / "patroni" / "installed").exists():
        raise ClusterError(f"there is no Patroni in {CACHE}: {FOR_FAULTS}")
    return CACHE / "patroni"


def flagfall() -> str:
    """The binary that FLAGFALL_BIN names, or else a fresh release build."""
    if named := os.environ.get("FLAGFALL_BIN"):
        return find(named, "correct FLAGFALL_BIN, or unset it to have one built")
    build = [find("cargo", "install Rust, or set FLAGFALL_BIN"), "build", "--release", "--bin", "flagfall"]
    if subprocess.run(build, cwd=ROOT, check=False).returncode:
        raise ClusterError("flagfall did not build")
    return find(ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "flagfall", "set FLAGFALL_BIN")
