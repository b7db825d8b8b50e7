"""Apache Kafka in KRaft mode, with each node both a broker and a controller, sized for a machine that it shares."""

import json
from collections.abc import Sequence
from pathlib import Path

from . import tools
from .processes import Command

Settings = dict[str, str]

# Any 16 bytes in base64. The data folder is what tells one cluster from another.
CLUSTER_ID = "ZmxhZ2ZhbGwtY2x1c3Rlcg"
# The optimising compiler and the parallel collectors would take more CPU than they save.
JVM = ["-Xms128m", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
LOGGING = {"defaultLogLevel": "warn", "showDateTime": "true", "dateTimeFormat": "HH:mm:ss.SSS"}
FRUGAL = {
    "num.network.threads": "1",
    "num.io.threads": "2",
    "background.threads": "2",
    # The default is 128 MiB, half of the heap.
    "log.cleaner.dedupe.buffer.size": str(2 << 20),
    "offsets.topic.num.partitions": "1",
}


def node(number: int, broker: str, controllers: list[str]) -> Settings:
    """Node `number`, from 0, of a cluster that has these controllers. It takes plain text at the address `broker`."""
    return {
        "node.id": str(number),
        "process.roles": "broker,controller",
        "listeners": f"BROKER://{broker},CONTROLLER://{controllers[number]}",
        "listener.security.protocol.map": "BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT",
        "inter.broker.listener.name": "BROKER",
        "controller.listener.names": "CONTROLLER",
        # Listed here and not in the data, so that the data can start again on other ports.
        "controller.quorum.voters": ",".join(f"{index}@{address}" for index, address in enumerate(controllers)),
        "offsets.topic.replication.factor": str(len(controllers)),
        "min.insync.replicas": str(len(controllers) // 2 + 1),
        # A node that is back leads its share again at once, and not after five minutes.
        "leader.imbalance.check.interval.seconds": "1",
        "auto.create.topics.enable": "false",
        # A killed broker leads its partitions, and cannot register again, until its session ends: 9 s by default.
        "broker.session.timeout.ms": "2000",
        "broker.heartbeat.interval.ms": "250",
    }


def command(data: Path, settings: Settings, format_flags: Sequence[str] = ()) -> Command:
    """Makes the data folder fit to start from, and returns the command that does."""
    properties = data.with_name(f"{data.name}.properties")
    # Relative, because a path would need escaping here.
    everything = FRUGAL | settings | {"log.dirs": data.name}
    properties.write_text("".join(f"{name}={value}\n" for name, value in everything.items()))
    if not (data / "meta.properties").exists():
        flags = ["format", "--cluster-id", CLUSTER_ID, "--config", properties.name, *format_flags]
        _java(data.parent, "kafka.tools.StorageTool", *flags).run(data.with_name(f"{data.name}-format.log"))
    return _java(data.parent, "kafka.Kafka", properties.name)


def leader(data_folders: list[Path]) -> int:
    """The number of the active controller. Losing it is the worst case: only its successor can move its partitions."""
    states = [json.loads((data / "__cluster_metadata-0" / "quorum-state").read_text()) for data in data_folders]
    return int(max((state["leaderEpoch"], state["leaderId"]) for state in states)[1])


def _java(folder: Path, main: str, *arguments: str) -> Command:
    logging = [f"-Dorg.slf4j.simpleLogger.{name}={value}" for name, value in LOGGING.items()]
    return Command([tools.find("java"), *JVM, *logging, "-cp", f"{tools.kafka_jars()}/*", main, *arguments], folder)
