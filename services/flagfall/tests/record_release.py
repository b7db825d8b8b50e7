"""Records what this release stores and publishes, for later releases' tests to open.

    FLAGFALL_BIN=… deploy/with-cluster python3 services/flagfall/tests/record_release.py VERSION

It needs `zstd` and `pg_dump`.
"""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parents[2]
SITE, ADMIN, ADMIN_TOKEN = "127.98.0.1:18080", "127.98.0.1:18081", "for-this-recording"
LOGIN = {"name": "Ладья 7", "password": "a stored password"}
CHAT = "gg 🙂"
# These tell of the moment, and are not stored.
PASSING = ("server_now_ms", "white_online", "black_online")
FOOLS_MATE = "f2f3 e7e5 g2g4 d8h4"


def call(path: str, token: str = "", body: Any = None, method: str | None = None) -> Any:
    address = ADMIN if path.startswith("/admin") else SITE
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(
        urllib.request.Request(f"http://{address}{path}", data, headers, method=method)
    ) as reply:
        text = reply.read().decode()
        if "json" not in reply.headers.get("content-type", ""):
            return text
    return json.loads(text, object_hook=lambda fields: {k: v for k, v in fields.items() if k not in PASSING})


def move(path: str, tokens: list[str], moves: str) -> None:
    for ply, uci in enumerate(moves.split()):
        call(f"{path}/move", tokens[ply % 2], {"move_number": ply + 1, "uci": uci, "idempotency_key": str(ply)})


def play(tokens: list[str], terms: dict[str, Any], moves: str) -> str:
    round_ = {"pairs": [{"white": LOGIN["name"], "black": "Pawn2"}], "tag": "Cup", **terms}
    path = "/api/chess/games/" + str(call("/admin/games", ADMIN_TOKEN, round_)["games"][0]["game_id"])
    move(path, tokens, moves)
    return path


def play_in_other_ways(tokens: list[str]) -> list[str]:
    """Gives the games' paths. All have ended, since a clock would run out before a later release opened them."""
    blitz = {"time_control": "5+3", "mode": "rated"}
    hill = play(tokens, blitz | {"variant": "king_of_the_hill"}, "e2e3 a7a6 e1e2 a6a5 e2d3 a5a4 d3d4")
    drops = play(tokens, blitz | {"variant": "crazyhouse"}, "e2e4 d7d5 e4d5 d8d5 P@e4")
    by_post = play(tokens, {"time_control": "3d"}, "d2d4 d7d5")
    call(f"{by_post}/note", tokens[0], {"text": "Try c4."}, "PUT")
    for game in drops, by_post:
        call(f"{game}/resign", tokens[1], {})
    return [hill, drops, by_post]


def hold_an_arena(tokens: list[str]) -> str:
    """Its one game has a berserk, and time from the arbiter."""
    arena = {"name": "Evening", "system": "arena", "duration_s": 600, "time_control": "5+0", "group": "Juniors"}
    path = "/api/tournaments/" + str(call("/api/tournaments", tokens[0], arena)["tournament_id"])
    for token in tokens:
        call(f"{path}/join", token, {})
    call(f"{path}/start", tokens[0], {})
    time.sleep(2)  # Until the two are paired.
    board = call(f"{path}/rounds/1")["boards"][0]
    game, seated = f"/api/chess/games/{board['game_id']}", tokens if board["white"] == LOGIN["name"] else tokens[::-1]
    call(f"{game}/berserk", seated[0], {})
    call(f"{path}/withdraw", tokens[1], {})
    call(f"{path}/rounds/1/boards/1/time", tokens[0], {"color": "black", "add_s": 30})
    move(game, seated, FOOLS_MATE)
    call(f"{path}/finish", tokens[0], {})
    return path


def hold_a_swiss(arbiter: str) -> str:
    """Over the board. It is left in its second round."""
    swiss = {"name": "Club night", "system": "swiss", "rounds": 3, "time_control": "15+10", "over_the_board": True}
    path = "/api/tournaments/" + str(call("/api/tournaments", arbiter, swiss)["tournament_id"])
    for rank, piece in enumerate(["Queen", "Rook", "Bishop", "Knight", "Pawn"]):
        call(f"{path}/entrants", arbiter, {"name": piece, "rating": 2000 - 100 * rank})
    call(f"{path}/start", arbiter, {})
    for board, result in enumerate(["1-0", "1/2-1/2"], 1):
        call(f"{path}/rounds/1/boards/{board}/result", arbiter, {"result": result}, "PUT")
    call(f"{path}/start", arbiter, {})
    return path


def live_a_little() -> dict[str, Any]:
    member = call("/api/auth/register", body=LOGIN)["token"]
    other = call("/admin/players", ADMIN_TOKEN, {"players": [{"name": "Pawn2", "rating": 1800}]})["players"][0]["token"]
    name = urllib.parse.quote(LOGIN["name"])
    call("/api/me/friends/Pawn2", member, method="PUT")
    call(f"/api/me/friends/{name}", other, method="PUT")
    call("/api/me/tokens", member, {"label": "board"})
    ended = play([member, other], {"time_control": "5+3", "mode": "rated"}, FOOLS_MATE)
    call(f"{ended}/report", other, {"reason": "other", "text": "Too kind."})
    call(f"/admin/members/{name}/roles", ADMIN_TOKEN, {"roles": ["admin"]}, "PUT")
    call("/admin/groups/Juniors", ADMIN_TOKEN, {"add": [LOGIN["name"], "Pawn2"]})
    call("/admin/settings", ADMIN_TOKEN, {"terms": "Be kind.", "words": ["zugzwang"]}, "PUT")
    puzzle = call("/api/puzzles/daily")
    call(f"/api/puzzles/{puzzle['id']}/attempt", member, {"moves": puzzle["moves"][1:]})
    others = play_in_other_ways([member, other])
    tournaments = [hold_an_arena([member, other]), hold_a_swiss(member)]
    running = play([member, other], {"time_control": None}, "e2e4 e7e5 g1f3 b8c6")
    call(f"{running}/takeback", other, {"action": "offer"})
    call(f"{running}/takeback", member, {"action": "accept"})
    call(f"/api/board/game/{running.rsplit('/', 1)[1]}/chat", other, {"text": CHAT})
    time.sleep(3)  # Until the ended games are settled, ranked and packed.

    paths = [game + rest for game in (ended, running, *others) for rest in ("", "/moves", "/pgn")]
    paths += [f"/api/players/{name}{rest}" for rest in ("", "/games", "/ratings/blitz")]
    paths += ["/api/me", "/api/me/friends", "/api/me/tokens", "/api/leaderboards/blitz", "/api/chess/events/Cup"]
    paths += [tournament + rest for tournament in tournaments for rest in ("", "/rounds/1", "/pgn")]
    paths += [f"{tournaments[1]}/trf", f"{others[2]}/note", f"/api/puzzles/{puzzle['id']}"]
    paths += ["/api/groups/Juniors", "/api/site/terms", "/api/console/reports", "/api/console/words"]
    paths += ["/api/console/audit"]
    later = {"move_number": 4, "uci": "g8f6", "idempotency_key": "later"}
    fen = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
    return {
        "login": LOGIN,
        "answers": {path: call(path, member) for path in paths},
        "running": {"token": other, "path": f"{running}/move", "move": later, "fen": fen, "chat": CHAT},
    }


def record(release: Path, data: Path) -> None:
    flagfall, folder = os.environ["FLAGFALL_BIN"], ["--data-dir", str(data)]
    listeners = ["--listen", SITE, "--admin-listen", ADMIN, "--admin-token", ADMIN_TOKEN]
    with subprocess.Popen([flagfall, *folder, *listeners, "--pack-after-s", "0"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline()
            (release / "answers.json").write_text(json.dumps(live_a_little(), ensure_ascii=False) + "\n")
        finally:
            # As in a crash, so that the running game's moves are in the journal alone.
            server.kill()
    with contextlib.closing(sqlite3.connect(data / "flagfall.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    subprocess.run([flagfall, "backup", release / "backup", *folder], check=True)

    shared = json.loads(Path(os.environ["FLAGFALL_TEST_CLUSTER"], "cluster.json").read_text())["database_url"]
    subprocess.run(["psql", shared, "--command", "CREATE DATABASE recording"], check=True)
    postgres = shared.rsplit("/", 1)[0] + "/recording"
    subprocess.run([flagfall, "move", *folder, "--database-url", postgres], check=True)
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", postgres], text=True)
    # Lines with a backslash are for psql, and the test sends the dump to the server itself.
    (data / "postgres.sql").write_text("\n".join(line for line in dump.splitlines() if not line.startswith("\\")))

    definitions = [ROOT / "libs/api/openapi.json", *ROOT.glob("proto/flagfall/v1/*.proto")]
    for file in [data / "flagfall.db", data / "postgres.sql", *definitions]:
        subprocess.run(["zstd", "-19", "--quiet", file, "-o", release / f"{file.name}.zst"], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (TESTS / "released" / sys.argv[1]).mkdir(parents=True)
        record(TESTS / "released" / sys.argv[1], Path(scratch))
