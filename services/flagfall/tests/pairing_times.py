"""Plays seeded random Swiss events, and prints the CPU time and the memory that pairing a round takes.

usage: pairing_times.py FLAGFALL PLAYERS EVENTS ROUNDS
"""

import random
import resource
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gacrux_events import Event, entries

BYES, FORFEITS = 0.03, 0.05


def spent_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_to_pair(chance: random.Random, event: Event, rounds: int) -> Iterator[float]:
    for number in range(1, rounds + 1):
        for player in event.players:
            if number not in player.rounds_present:
                player.cells.append("0000 - Z")
            elif chance.random() < BYES:
                player.cells.append("0000 - H")
        event.save()
        before = spent_by_children()
        _count, *boards = event.ours("pair").splitlines()
        yield spent_by_children() - before
        for board in boards:
            white, black = map(int, board.split())
            event.play(chance, white, black, FORFEITS)


def main(flagfall: str, players: int, events: int, rounds: int) -> None:
    seconds = list[float]()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(events):
            chance = random.Random(seed)
            event = Event(flagfall, Path(folder, "event.trf"), [f"142 {rounds}"], entries(chance, players, rounds))
            seconds += seconds_to_pair(chance, event, rounds)
    mib = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"{len(seconds)} rounds: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s, {mib:.0f} MiB"
    )


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
