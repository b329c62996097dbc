"""Trying a request again, with waits that Stop can end."""

import random
import threading
from collections.abc import Callable, Mapping
from concurrent import futures
from typing import Any, Self, TypeVar

import httpx

from evitier.errors import StoppedError

_T = TypeVar("_T")

TRIES = 5
# The waits add up to more than CIViC's window of five minutes.
TRIES_WHEN_THROTTLED = 11
_TRIES_WHEN_NEVER_REACHED = 2
_LONGEST_BACKOFF = 60
_LONGEST_RETRY_AFTER = 600
# Keeps threads that were turned away together from coming back together.
_JITTER = 0.25
_SECONDS_BETWEEN_LOOKS = 0.1


class TryAgainError(Exception):
    """A fault that may pass, with how many tries it is worth and the least wait that was asked for."""

    def __init__(self, problem: str, tries: int = TRIES, wait: float = 0) -> None:
        super().__init__(problem)
        self.tries, self.wait = tries, wait

    @classmethod
    def from_status(cls, status: int, headers: Mapping[str, str]) -> Self:
        asked = headers.get("Retry-After", "")
        wait = min(int(asked), _LONGEST_RETRY_AFTER) if asked.isdecimal() else 0
        return cls(answered(status), TRIES_WHEN_THROTTLED if status == 429 else TRIES, wait)

    @classmethod
    def unreachable(cls, reached_before: bool, detail: str = "") -> Self:
        return cls(f"cannot be reached{detail}", TRIES if reached_before else _TRIES_WHEN_NEVER_REACHED)


def with_retries(
    attempt: Callable[[], _T],
    before_wait: Callable[[TryAgainError, float], object],
    stop: threading.Event | None = None,
) -> _T:
    """Call `attempt` until it raises no `TryAgainError`; raise the last one when its tries are spent.

    Args:
        attempt: Makes the request once.
        before_wait: Is told of each fault, and of the seconds until the next try.
        stop: Ends a wait early. `attempt` is then called again, and should look at it first.
    """
    import tenacity

    backoff = tenacity.wait_exponential(max=_LONGEST_BACKOFF)

    def fault(state: Any) -> Any:
        return state.outcome.exception()

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TryAgainError),
        stop=lambda state: state.attempt_number >= fault(state).tries,
        wait=lambda state: max(fault(state).wait, backoff(state)) * random.uniform(1, 1 + _JITTER),
        before_sleep=lambda state: before_wait(fault(state), state.upcoming_sleep),  # type: ignore[arg-type]
        sleep=lambda seconds: pause(seconds, stop),
        reraise=True,
    )(attempt)


def pause(seconds: float, stop: threading.Event | None = None) -> None:
    """Wait for `seconds`, or until `stop` is set."""
    (stop or threading.Event()).wait(seconds)


def unless_stopped(call: Callable[[], _T], stop: threading.Event | None) -> _T:
    """The result of `call`. Once `stop` is set, raise `StoppedError` and leave the call to end by itself."""
    if stop is None:
        return call()
    result = futures.Future[_T]()

    def run() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    if not stop.is_set():
        # An executor's thread would hold up the program's exit until a silent server timed out.
        threading.Thread(target=run, daemon=True).start()
    while not stop.is_set():
        if futures.wait([result], _SECONDS_BETWEEN_LOOKS).done:
            return result.result()
    raise StoppedError


def answered(status: int) -> str:
    return f"answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
