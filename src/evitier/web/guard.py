"""Who may ask, and how much they may send. Every request passes here first."""

import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evitier.errors import UsageError
from evitier.web.responses import error_response, signed_in
from evitier.web.signing_in import challenge, is_signed_in

# Files wait on disk; any other request is read into memory.
_UPLOAD_PATHS = ("/add/file", "/knowledge/add", "/api/v1/knowledge", "/api/v1/cases/files")
_OTHER_MEGABYTES = 20
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    other_names: tuple[str, ...] = ()
    upload_megabytes: int = 200

    def __post_init__(self) -> None:
        if not self.token and not _is_loopback(self.host):
            raise UsageError(
                f"On {self.host or 'every address'}, other computers could read and change the library. "
                "Set EVITIER_TOKEN or --token to a long secret that its users will need, or leave out --host."
            )

    @cached_property
    def _names(self) -> set[str]:
        own = () if _is_loopback(self.host) else (socket.gethostname(), f"{socket.gethostname()}.local")
        return {name.lower() for name in (self.host, *own, *self.other_names)}

    def knows(self, name: str) -> bool:
        """Another site can point its own name at this server, to read it through a visitor's browser."""
        if _is_loopback(name) or name in self._names:
            return True
        return _address(name) is not None and not _is_loopback(self.host)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, received = Request(scope), 0
        megabytes = self._access.upload_megabytes
        if scope["path"] not in _UPLOAD_PATHS:
            megabytes = min(megabytes, _OTHER_MEGABYTES)

        def check_size(size: int) -> None:
            if size > megabytes * 1_000_000:
                raise HTTPException(413, f"That is more than {megabytes} MB. Send it in smaller parts.")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check_size(received)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_sender(request)
            token = self._access.token
            answer = challenge(request, token) if token else None
            signed_in.set(bool(token and is_signed_in(request, token)))
            length = request.headers.get("content-length", "")
            check_size(int(length) if length.isdecimal() else 0)
        except HTTPException as refusal:
            answer = error_response(request, refusal.status_code, refusal.detail)
        await (answer or self._app)(scope, counted, with_headers)

    def _check_sender(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            name = None
        if not name or not self._access.knows(name):
            remedy = "Use the address that `evitier serve` printed, or start it with --allow-host"
            raise HTTPException(400, f"This server does not go by that name. {remedy}.")
        is_foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            is_foreign |= request.method != "GET" or request.headers.get("sec-fetch-mode") != "navigate"
        if is_foreign:
            raise HTTPException(403, "Another site sent this request. Use the library's own page.")


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
