"""A mail server on this address. It says when it listens, and then prints each mail as a line of JSON."""

import asyncio
import email
import email.policy
import json
import sys

from aiosmtpd.smtp import SMTP, Envelope, Session


class Printer:
    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        mail = email.message_from_bytes(envelope.original_content or b"", policy=email.policy.default)
        print(json.dumps({"to": envelope.rcpt_tos, "subject": mail["subject"], "body": mail.get_content()}), flush=True)
        return "250 OK"


async def serve(host: str, port: str) -> None:
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(Printer(), hostname="localhost"), host, int(port))
    print("{}", flush=True)
    await server.serve_forever()


asyncio.run(serve(*sys.argv[1].split(":")))
