"""The ways to run the standalone server: as the image, behind Caddy, and under systemd."""

import base64
import http.client
import json
import os
import secrets
import signal
import ssl
import unittest
from pathlib import Path

from local_cluster import tools
from local_cluster.request import request

from .image import Image
from .machine import ANY_ADDRESS, Machine
from .programs import call, output

TOKEN = secrets.token_hex(16)
PLAY = ["watch", f"--admin-token={TOKEN}", "--games=0", "--viewers=2", "--seconds=2", "--require=views>0"]


class OneMachine(unittest.TestCase):
    def setUp(self) -> None:
        self.machine = Machine()
        self.addCleanup(self.machine.close)
        self.address = self.machine.address("server")
        self.admin = {"FLAGFALL_ADMIN_LISTEN": f"{self.address}:8081", "FLAGFALL_ADMIN_TOKEN": TOKEN}
        self.play = ["flagfall-loadtest", *PLAY, f"--admin-url=http://{self.address}:8081"]

    def test_the_image_plays_and_keeps_its_data_in_its_volume(self) -> None:
        machine, site = self.machine, f"http://{self.address}:8080"
        image, volumes = Image(machine.folder), machine.folder / "volumes"
        default = [ANY_ADDRESS.sub(self.address, each) for each in image.listed("ENTRYPOINT") + image.listed("CMD")]
        account = json.dumps({"name": "kept", "password": secrets.token_hex(8)})

        machine.start("server", image.command(default, volumes), self.admin)
        machine.until_ready("server")
        self.assertIn("<html", request(f"{site}/")[1])
        self.assertEqual(request(f"{site}/api/auth/register", account)[0], 201)
        output(*image.command([*self.play, f"--url={site}"], volumes))
        output(*image.command(["flagfall", "backup", "--data-dir=/data", "/data/backup"], volumes))
        output(*image.command(["flagfall", "admin", "--data-dir=/data", "members"], volumes), environment=self.admin)
        # bubblewrap passes no signal on to its child.
        wrapper = machine.children["server"].pid
        os.kill(int(Path(f"/proc/{wrapper}/task/{wrapper}/children").read_text()), signal.SIGTERM)
        machine.succeed("server")

        machine.start("server", image.command(default, volumes), self.admin)
        machine.until_ready("server")
        self.assertEqual(request(f"{site}/api/auth/login", account)[0], 200)
        self.assertTrue(list(Path(f"{image.root}{image.variables['SSL_CERT_DIR']}").glob("*.0")))

    def test_caddy_carries_games_and_tells_players_apart(self) -> None:
        machine, front = self.machine, self.machine.address("caddy")
        flags = [f"--listen={self.address}:8080", f"--public-url=https://{front}:8443", "--trusted-proxies=127.0.0.1"]
        machine.start("server", ["flagfall", *flags, "--max-sockets-per-address=2"], self.admin)
        machine.until_ready("server")
        # What `caddy reverse-proxy` sets up, but on one address, with an authority of its own that it installs nowhere.
        options = f"admin off\nauto_https disable_redirects\nlocal_certs\nskip_install_trust\ndefault_bind {front}"
        config = f"{{\n{options}\n}}\nhttps://{front}:8443 {{\nreverse_proxy {self.address}:8080\n}}\n"
        home = {"HOME": str(machine.folder)}
        machine.start("caddy", ["caddy", "run", "--config", machine.write("Caddyfile", config)], home)
        machine.until("caddy", "had a certificate", lambda: "certificate obtained" in machine.log("caddy").read_text())
        (authority,) = machine.folder.rglob("authorities/local/root.crt")
        trust = ssl.create_default_context(cafile=authority)

        def open_socket(player: str, claimed: str) -> int:
            source = (machine.address(player), 0)
            connection = http.client.HTTPSConnection(front, 8443, context=trust, source_address=source, timeout=10)
            self.addCleanup(connection.close)
            connection.request("POST", "/api/auth/guest", "{}")
            token = json.load(connection.getresponse())["token"]
            headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
            headers |= {"Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(), "Origin": f"https://{front}:8443"}
            connection.request("GET", f"/ws/chess?token={token}", headers=headers | {"X-Forwarded-For": claimed})
            return connection.getresponse().status

        self.assertEqual([open_socket("ann", f"192.0.2.{number}") for number in range(3)], [101, 101, 429])
        self.assertEqual(open_socket("bob", machine.address("ann")), 101)
        output(*self.play, f"--url=https://{front}:8443", environment={"SSL_CERT_FILE": str(authority)})

    def test_systemd_finds_no_fault_in_the_unit(self) -> None:
        unit = (tools.ROOT / "deploy/flagfall.service").read_text()
        here = self.machine.write("flagfall.service", unit.replace("/usr/local/bin/flagfall", tools.find("flagfall")))
        # An unknown key or a wrong value is only a warning.
        self.assertEqual(call("systemd-analyze", "verify", here), (0, ""))
