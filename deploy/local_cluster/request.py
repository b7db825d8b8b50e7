"""One HTTP request to a process on this machine, past any proxy that the environment names."""

import http.client


def request(
    url: str, body: str | None = None, headers: dict[str, str] | None = None, timeout_s: float = 10
) -> tuple[int, str]:
    """Posts the body, if there is one. The status is 0 if nothing answered."""
    address, _, path = url.removeprefix("http://").partition("/")
    connection = http.client.HTTPConnection(address, timeout=timeout_s)
    try:
        connection.request("GET" if body is None else "POST", f"/{path}", body, headers or {})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    except (OSError, http.client.HTTPException) as error:
        return 0, str(error)
    finally:
        connection.close()
