"""The one HTTP layer: time-outs, pacing, proxies and resuming."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Self, TypeVar

import httpx

from evitier import __version__
from evitier.errors import EvitierError
from evitier.sources.cache import Cache, cache_key
from evitier.sources.retrying import TryAgainError, answered, unless_stopped, with_retries

_log = logging.getLogger(__name__)
_T = TypeVar("_T")

TIMEOUT = httpx.Timeout(60, connect=4)
_RESUME_SECONDS = 24 * 3600


class ServiceError(EvitierError):
    """A service cannot be reached, or refuses a request."""


class BadAnswerError(Exception):
    """Raised by a parser when the body is not what was asked for, and asking again may help."""


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    default_url: str
    url_variable: str
    key_variable: str = ""
    key_field: str = ""
    """The form field that takes the key. Without one it is sent as a bearer token."""
    rate: float = 3
    rate_with_key: float = 10
    passing_400: str | None = None
    """The path at which even a 400 may be a passing fault of the service."""


@dataclass
class Client:
    """A conversation with one service. With `resume`, answers stay on disk until it ends well."""

    service: Service
    resume: bool = False
    stop: threading.Event | None = None
    """Once set, it ends any wait or request with `StoppedError`."""
    on_wait: Callable[[str], object] = _log.info
    """Is told why, and for how long, a request waits before its next try."""
    _kept: set[str] = field(default_factory=set, init=False)
    _reached: bool = field(default=False, init=False)
    _resumed: bool = field(default=False, init=False)

    def __enter__(self) -> Self:
        variable = self.service.url_variable
        self._url = str(
            web_address(os.environ.get(variable, "").strip() or self.service.default_url, variable)
        )
        self._key = read_key(self.service.key_variable)
        headers = {"User-Agent": f"evitier/{__version__}"}
        if self._key and not self.service.key_field:
            headers["Authorization"] = f"Bearer {self._key}"
        with checking_proxy_settings():
            self._http = httpx.Client(timeout=TIMEOUT, headers=headers)
        self._cache = Cache("downloads", _RESUME_SECONDS)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._http.close()
        if kind is None:
            self.forget()

    def forget(self) -> None:
        """Drop the answers so far, so that the same requests go to the service again."""
        while self._kept:
            self._cache.remove(self._kept.pop())

    def ask(
        self,
        path: str,
        parse: Callable[[bytes], _T],
        *,
        form: Mapping[str, str] | None = None,
        json: Mapping[str, Any] | None = None,
    ) -> _T:
        """POST `form` or `json`, or GET without either, and return the parsed body."""
        url = f"{self._url.rstrip('/')}/{path}" if path else self._url
        entry = cache_key([url, form, json])
        if self.resume and (kept := self._cache.read(entry)) is not None:
            try:
                return self._replay(entry, parse(kept))
            except BadAnswerError:
                self._cache.remove(entry)
        try:
            body, answer = with_retries(
                lambda: self._parse(self._send(url, form, json), parse), self._tell, self.stop
            )
        except TryAgainError as failure:
            raise ServiceError(f"{self._who} {failure}. {self._remedy()}.") from None
        if self.resume and not (self._key and self._key.encode() in body):
            self._cache.write(entry, body)
            self._kept.add(entry)
        return answer

    def _replay(self, entry: str, answer: _T) -> _T:
        if not self._resumed and entry not in self._kept:
            _log.info("Resuming an interrupted download from %s.", self.service.name)
            self._resumed = True
        self._kept.add(entry)
        return answer

    def _send(self, url: str, form: Mapping[str, str] | None, json: Mapping[str, Any] | None) -> bytes:
        if form is not None and self._key and self.service.key_field:
            # In the body, the key stays out of the addresses that proxies and httpx log.
            form = {**form, self.service.key_field: self._key}
        method = "GET" if form is None and json is None else "POST"
        self._wait_for_turn()
        # A redirect of a POST would hand the key to whichever host it names.
        request = partial(self._http.request, data=form, json=json, follow_redirects=method == "GET")
        try:
            response = unless_stopped(partial(request, method, url), self.stop)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise TryAgainError.unreachable(self._reached, f" ({self._quote(str(error))})") from None
        except httpx.RequestError as error:
            self._reached = True
            late = isinstance(error, httpx.TimeoutException)
            raise TryAgainError("did not answer in time" if late else "broke off its answer") from None
        self._reached = True
        self._check_status(response)
        return response.content

    def _check_status(self, response: httpx.Response) -> None:
        if response.status_code == 429 or response.is_server_error:
            raise TryAgainError.from_status(response.status_code, response.headers)
        if not response.is_success:
            blames_key = self._key and (response.status_code in (401, 403) or "key" in response.text.lower())
            suspect = (
                self.service.key_variable if blames_key else f"the request and {self.service.url_variable}"
            )
            is_page = "html" in response.headers.get("Content-Type", "")
            detail = "" if is_page or not response.text else f" ({self._quote(response.text)})"
            problem = answered(response.status_code) + detail
            path = response.url.path.rpartition("/")[2]
            if response.status_code == 400 and path == self.service.passing_400 and not blames_key:
                raise TryAgainError(problem)
            raise ServiceError(f"{self._who} {problem}. Check {suspect}.")

    def _parse(self, body: bytes, parse: Callable[[bytes], _T]) -> tuple[bytes, _T]:
        try:
            return body, parse(body)
        except BadAnswerError as error:
            raise TryAgainError(self._quote(str(error))) from None
        except ServiceError as error:
            raise ServiceError(self._without_key(str(error))) from None

    def _tell(self, failure: TryAgainError, wait: float) -> None:
        if self._reached:
            self.on_wait(f"{self.service.name} {failure}; trying again in {int(wait)} s.")

    def _remedy(self) -> str:
        if not self._reached:
            return f"Check the network, the proxy (HTTPS_PROXY) and {self.service.url_variable}"
        return "Run the same command again later, and it will resume" if self._kept else "Try again later"

    def _wait_for_turn(self) -> None:
        rate = self.service.rate_with_key if self._key else self.service.rate
        unless_stopped(_pace(self._url, rate), self.stop)

    @property
    def _who(self) -> str:
        return f"{self.service.name} at {httpx.URL(self._url).netloc.decode()}"

    def _without_key(self, text: str) -> str:
        # NCBI quotes a wrong key back.
        return text.replace(self._key, "***") if self._key else text

    def _quote(self, text: str) -> str:
        return one_line(self._without_key(text))


@cache
def _pace(url: str, rate: float) -> Callable[[], object]:
    """Waits for a request's turn. Services count by address, so all threads of the web page share it."""
    from pyrate_limiter import Limiter, Rate

    # A little under the limit, since requests do not arrive as evenly as they leave.
    return partial(Limiter(Rate(1, round(1100 / rate)), buffer_ms=1).try_acquire, url)


@contextmanager
def checking_proxy_settings() -> Iterator[None]:
    """Around the making of a client, which reads them from the environment."""
    try:
        yield
    except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
        raise ServiceError(
            "the proxy or certificate settings cannot be used. Check HTTPS_PROXY, ALL_PROXY and "
            'SSL_CERT_FILE; a SOCKS proxy needs: pip install "httpx[socks]"'
        ) from error


def one_line(text: str) -> str:
    """A server's words, made fit for a message."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())[:300]


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ServiceError(f"{variable} holds characters that no key has. Copy the key again.")
    return key


def web_address(url: str, variable: str) -> httpx.URL:
    """Parse the address that the environment's `variable` gave."""
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise ServiceError(f"{variable} is no web address. Give one that starts with http:// or https://.")
    return address
