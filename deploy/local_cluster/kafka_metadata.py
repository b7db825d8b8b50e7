"""Asks a broker who has which partition. Kafka's own tool would take seconds of CPU for each answer."""

import io
import socket
import struct

from .cluster import Process

# Metadata, version 4, with no client id: all topics, and create none.
REQUEST = struct.pack("!hhihi?", 3, 4, 0, -1, -1, False)


class Reply(io.BytesIO):
    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.read(size), "big", signed=True)

    def numbers(self) -> list[int]:
        return [self.number() for _ in range(self.number())]

    def skip_text(self) -> None:
        self.read(max(self.number(2), 0))


def has_its_share(broker: Process, node: int) -> bool:
    """Whether the node has joined, is in sync wherever it is a replica, and leads where it is the first."""
    with socket.create_connection((broker.host, broker.port or 0), timeout=2) as connection:
        connection.sendall(len(REQUEST).to_bytes(4, "big") + REQUEST)
        with connection.makefile("rb") as stream:
            reply = Reply(stream.read(int.from_bytes(stream.read(4), "big")))
    reply.read(8)  # The request's number, and the time for which it was throttled.
    joined = []
    for _ in range(reply.number()):
        joined.append(reply.number())
        reply.skip_text()  # Its host, port and rack.
        reply.number()
        reply.skip_text()
    reply.skip_text()  # The cluster's id, and its controller.
    reply.number()
    for _ in range(reply.number()):
        reply.number(2)  # The topic's error, its name, and whether it is internal.
        reply.skip_text()
        reply.number(1)
        for _ in range(reply.number()):
            reply.read(6)  # The partition's error and number.
            leader, replicas, in_sync = reply.number(), reply.numbers(), reply.numbers()
            if (node in replicas and node not in in_sync) or (node == replicas[0] and node != leader):
                return False
    return node in joined
