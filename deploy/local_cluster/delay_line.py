"""A program that carries Ethernet frames between pairs of TAP devices, late and in order: `delay_line.py MS A:B…`.

It stands in for netem, which not every kernel has. MS is the delay each way.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque
from contextlib import suppress

# From linux/if_tun.h.
TUNSETIFF, IFF_TAP, IFF_NO_PI = 0x400454CA, 0x0002, 0x1000
# A device without offloads hands over frames of at most its MTU and a header.
FRAME_BYTES = 2048
# More are dropped, as by a router. At 75 ms each way, full frames reach this at 8 Gbit/s.
MAX_IN_FLIGHT = 50_000
# So that a flood from one device cannot hold up the frames that are due.
MAX_READS_IN_A_ROW = 64


def open_tap(name: str) -> int:
    tap = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TAP | IFF_NO_PI))
    return tap


def carry(other_end: dict[int, int], delay_s: float) -> None:
    # Every frame waits equally long, so the first in the queue is always the next that is due.
    in_flight: deque[tuple[float, int, bytes]] = deque()
    while True:
        timeout_s = max(0, in_flight[0][0] - time.monotonic()) if in_flight else None
        # Unlike poll, select does not round the timeout up to a millisecond.
        for tap in select.select(list(other_end), [], [], timeout_s)[0]:
            with suppress(BlockingIOError):
                for _ in range(MAX_READS_IN_A_ROW):
                    frame = os.read(tap, FRAME_BYTES)
                    if len(in_flight) < MAX_IN_FLIGHT:
                        in_flight.append((time.monotonic() + delay_s, other_end[tap], frame))
        now = time.monotonic()
        while in_flight and in_flight[0][0] <= now:
            _, tap, frame = in_flight.popleft()
            os.write(tap, frame)


def main() -> None:
    delay_ms, *links = sys.argv[1:]
    other_end: dict[int, int] = {}
    for link in links:
        one, other = map(open_tap, link.split(":"))
        other_end |= {one: other, other: one}
    carry(other_end, float(delay_ms) / 1000)


if __name__ == "__main__":
    main()
