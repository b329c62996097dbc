"""Many questions at once: from the cache where possible, else from the server, with retries."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Generic

from pydantic import TypeAdapter

from evitier.models.llm.question import Question, T, UnreadableError, estimate_tokens
from evitier.models.llm.server import RESUME, OutageError, Server, UnansweredError
from evitier.models.llm.settings import LlmSettings
from evitier.progress import progress
from evitier.sources.cache import Cache, cache_key
from evitier.sources.http import ServiceError

_log = logging.getLogger(__name__)

_TRIES = 3
_OUTAGES_IN_A_ROW = 8
_ROOM_TO_THINK = 4096


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    model_replied: bool


class Asker(Generic[T]):
    """Asks the model that `settings` name. `answer` is the type that questions read, and the cache keeps."""

    def __init__(self, settings: LlmSettings, answer: type[T]) -> None:
        self._settings, self._stored = settings, TypeAdapter(answer)
        self._server = Server(settings)
        self._cache = Cache("llm")
        self._papers = self._cached = self._failed = self._outages = 0
        self._has_worked = False
        self._room_to_think = 0

    def ask(self, questions: Sequence[Question[T]]) -> list[T | Failure]:
        """An outcome for each question, in order. Raises if the fault lies with none of them."""
        entries = [self._entry(question) for question in questions]
        known, unknown = self._look_up(entries, questions)
        outcomes: dict[str, T | Failure] = {**known, **self._ask_server(unknown)}
        failures = [outcome for outcome in outcomes.values() if isinstance(outcome, Failure)]
        self._has_worked |= len(outcomes) > sum(not failure.model_replied for failure in failures)
        if failures and not self._has_worked:
            raise ServiceError(f"No answer from {self._server.name}: {failures[0].reason}.")
        if failures and not self._failed:
            _log.warning("a paper got no answer: %s.", failures[0].reason)
        self._papers += len(entries)
        self._cached += len(entries) - len(unknown)
        self._failed += sum(isinstance(outcomes[entry], Failure) for entry in entries)
        return [outcomes[entry] for entry in entries]

    def preview(self, questions: Sequence[Question[T]]) -> str:
        _, unknown = self._look_up([self._entry(question) for question in questions], questions)
        sizes = [estimate_tokens(question.messages) for question in unknown.values()]
        return (
            f"Would send {len(sizes):,} abstracts{self._with_examples} to {self._server.name}; "
            f"{len(questions) - len(sizes):,} more are cached or repeats. About {sum(sizes):,} prompt tokens "
            f"(longest prompt {max(sizes, default=0):,}) and at most "
            f"{sum(each.max_tokens for each in unknown.values()):,} answer tokens, before any retries"
            " and any room that a reasoning model needs to think."
        )

    def usage(self) -> str:
        server = self._server
        tokens = f"{server.prompt_tokens:,} prompt and {server.answer_tokens:,} answer tokens"
        if server.requests and not server.prompt_tokens:
            tokens = "tokens not reported by the server"
        return (
            f"{server.name}: {self._papers:,} papers ({self._cached:,} from the cache, "
            f"{self._failed:,} failed); {server.requests:,} requests, {tokens}."
        )

    @property
    def _with_examples(self) -> str:
        return ", with examples from the model folder," if self._settings.shots else ""

    def _entry(self, question: Question[T]) -> str:
        settings = self._settings
        deciding = [settings.llm_model, settings.temperature, settings.structured, question.messages]
        return cache_key([str(self._server.url).rstrip("/"), *deciding, question.schema])

    def _look_up(
        self, entries: list[str], questions: Sequence[Question[T]]
    ) -> tuple[dict[str, T], dict[str, Question[T]]]:
        known, unknown = {}, {}
        for entry, question in zip(entries, questions, strict=True):
            try:
                known[entry] = self._stored.validate_json(self._cache.read(entry) or b"")
            except ValueError:
                unknown[entry] = question
        return known, unknown

    def _ask_server(self, questions: dict[str, Question[T]]) -> dict[str, T | Failure]:
        if not questions:
            return {}
        self._server.connect()
        self._server.say_once(f"Sending abstracts{self._with_examples} to {self._server.name}.")
        stop, pool = threading.Event(), ThreadPoolExecutor(self._settings.concurrency)
        try:
            asked = {entry: pool.submit(self._settle, entry, each, stop) for entry, each in questions.items()}
            with progress("Asking the language model", len(asked)) as advance:
                for future in as_completed(asked.values()):
                    future.result()
                    advance(1)
            return {entry: future.result() for entry, future in asked.items()}
        except KeyboardInterrupt:
            _log.info("Stopping once the answers under way are cached. Press Ctrl+C again to quit now.")
            raise
        finally:
            # Requests under way are paid for, so they finish and reach the cache.
            stop.set()
            pool.shutdown(cancel_futures=True)

    def _settle(self, entry: str, question: Question[T], stop: threading.Event) -> T | Failure:
        try:
            outcome = self._try_to_get_answer(entry, question, stop)
        except ServiceError:
            stop.set()
            raise
        except OutageError as error:
            self._outages += 1
            if self._outages >= _OUTAGES_IN_A_ROW:
                stop.set()
                raise ServiceError(f"No answer from {self._server.name}: {error}. {RESUME}.") from None
            return Failure(str(error), model_replied=False)
        except UnansweredError as error:
            return Failure(str(error), model_replied=False)
        self._outages = 0
        return outcome

    def _try_to_get_answer(self, entry: str, question: Question[T], stop: threading.Event) -> T | Failure:
        messages, last = question.messages, question.messages[-1]
        room, thinks = max(question.max_tokens, self._room_to_think), False
        for _ in range(_TRIES):
            completion = self._server.complete(question, messages, room, stop)
            if completion.refusal:
                reason = f"the model refused ({self._server.quote(completion.refusal)})"
            elif completion.cut_off:
                reason = f"the answer was cut off at {room:,} tokens; the setting max_tokens gives more room"
                thinks = completion.went_on_thinking and self._settings.max_tokens is None
                room = max(2 * room, _ROOM_TO_THINK * thinks)
            else:
                try:
                    answer = question.parse(completion.text, completion.thinking)
                except UnreadableError as error:
                    said = self._server.quote(completion.text)[:80]
                    reason = f"the answer is unreadable, as {error}: {said!r}"
                else:
                    if thinks:
                        self._room_to_think = _ROOM_TO_THINK
                        self._server.say_once("This model thinks before it answers, and gets room for that.")
                    # A larger context must be able to change the answer.
                    if not completion.prompt_seems_cut:
                        self._cache.write(entry, self._stored.dump_json(answer))
                    return answer
            messages = [*messages[:-1], last | {"content": f"{last['content']}\n\n{question.form}"}]
        return Failure(reason, model_replied=True)
