"""Records what this release stores and publishes, for later releases' tests to open.

    FLAGFALL_BIN=… deploy/with-cluster python3 services/flagfall/tests/record_release.py VERSION

It needs `zstd` and `pg_dump`.
"""

import json
import os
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
    return json.loads(text, object_hook=lambda fields: {k: v for k, v in fields.items() if k != "server_now_ms"})


def play(tokens: list[str], terms: dict[str, Any], moves: str) -> str:
    round_ = {"pairs": [{"white": LOGIN["name"], "black": "Pawn2"}], "tag": "Cup", **terms}
    path = "/api/chess/games/" + str(call("/admin/games", ADMIN_TOKEN, round_)["games"][0]["game_id"])
    for ply, uci in enumerate(moves.split()):
        call(f"{path}/move", tokens[ply % 2], {"move_number": ply + 1, "uci": uci, "idempotency_key": str(ply)})
    return path


def live_a_little() -> dict[str, Any]:
    member = call("/api/auth/register", body=LOGIN)["token"]
    other = call("/admin/players", ADMIN_TOKEN, {"players": [{"name": "Pawn2", "rating": 1800}]})["players"][0]["token"]
    name = urllib.parse.quote(LOGIN["name"])
    call("/api/me/friends/Pawn2", member, method="PUT")
    call(f"/api/me/friends/{name}", other, method="PUT")
    call("/api/me/tokens", member, {"label": "board"})
    ended = play([member, other], {"time_control": "5+3", "mode": "rated"}, "f2f3 e7e5 g2g4 d8h4")
    running = play([member, other], {"time_control": None}, "e2e4 e7e5 g1f3 b8c6")
    call(f"{running}/takeback", other, {"action": "offer"})
    call(f"{running}/takeback", member, {"action": "accept"})
    call(f"/api/board/game/{running.rsplit('/', 1)[1]}/chat", other, {"text": CHAT})
    time.sleep(3)  # Until the ended game is settled, ranked and packed.

    paths = [game + rest for game in (ended, running) for rest in ("", "/moves", "/pgn")]
    paths += [f"/api/players/{name}{rest}" for rest in ("", "/games", "/ratings/blitz")]
    paths += ["/api/me", "/api/me/friends", "/api/me/tokens", "/api/leaderboards/blitz", "/api/chess/events/Cup"]
    move = {"move_number": 4, "uci": "g8f6", "idempotency_key": "later"}
    fen = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
    return {
        "login": LOGIN,
        "answers": {path: call(path, member) for path in paths},
        "running": {"token": other, "path": f"{running}/move", "move": move, "fen": fen, "chat": CHAT},
    }


def record(release: Path, data: Path) -> None:
    flagfall, folder = os.environ["FLAGFALL_BIN"], ["--data-dir", str(data)]
    listeners = ["--listen", SITE, "--admin-listen", ADMIN, "--admin-token", ADMIN_TOKEN]
    with subprocess.Popen([flagfall, *folder, *listeners, "--pack-after-s", "0"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline()
            (release / "answers.json").write_text(json.dumps(live_a_little(), ensure_ascii=False) + "\n")
        finally:
            server.terminate()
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
