"""Plays a game to mate through the unmodified berserk package, and prints its id.

usage: berserk_game.py URL PERSON_TOKEN BOT_TOKEN
"""

import sys
from collections.abc import Iterator
from typing import Any

import berserk

# Both sides castle, each in another spelling.
SENT = "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1 e8g8 f3g5 f6e8 d1h5 a7a6 h5h7"


def next_of(stream: Iterator[Any], kind: str) -> Any:
    return next(line for line in stream if line["type"] == kind)


def main(url: str, *tokens: str) -> None:
    person, bot = (berserk.Client(berserk.TokenSession(token), base_url=url) for token in tokens)
    bot.account.upgrade_to_bot()  # type: ignore[no-untyped-call]
    account: Any = bot.account.get()
    assert account["title"] == "BOT"
    assert "bot:play" in bot.oauth.test_tokens(tokens[1])[tokens[1]]["scopes"].split(",")

    made = person.challenges.create(account["username"], rated=True, clock_limit=300, clock_increment=3, color="white")
    game = made["id"]
    events = bot.bots.stream_incoming_events()
    assert next_of(events, "challenge")["challenge"]["id"] == game
    bot.bots.accept_challenge(game)
    assert next_of(events, "gameStart")["game"]["gameId"] == game

    streams = [person.board.stream_game_state(game), bot.bots.stream_game_state(game)]
    assert [next(stream)["type"] for stream in streams] == ["gameFull", "gameFull"]
    bot.bots.post_message(game, "Hello, crowd", spectator=True)
    bot.bots.post_message(game, "Good luck")
    assert next_of(streams[0], "chatLine")["text"] == "Good luck"

    played = SENT.replace("e1h1", "e1g1").split()
    for ply, move in enumerate(SENT.split()):
        (bot.bots if ply % 2 else person.board).make_move(game, move)
        for stream in streams:
            state = next(line for line in stream if line.get("moves", "").split() == played[: ply + 1])
    assert (state["status"], state["winner"]) == ("mate", "white")
    assert [list(stream) for stream in streams] == [[], []]
    assert next_of(events, "gameFinish")["game"]["id"] == game

    exported: Any = person.games.export(game)
    assert exported["moves"].endswith("Qxh7#")
    assert '[BlackTitle "BOT"]' in person.games.export(game, as_pgn=True)
    print(game)


if __name__ == "__main__":
    main(*sys.argv[1:])
