"""One HTTP request to a process of the cluster, past any proxy that the environment names."""

import http.client
import json


def request(address: str, path: str, body: object = None, timeout_s: float = 2) -> tuple[int, str]:
    """Posts the body as JSON, if there is one. The status is 0 if nothing answered."""
    connection = http.client.HTTPConnection(address, timeout=timeout_s)
    try:
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    except (OSError, http.client.HTTPException) as error:
        return 0, str(error)
    finally:
        connection.close()
