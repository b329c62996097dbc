import json
import os
import threading
from pathlib import Path

import pytest
from support.llm_server import Llm, abstract_in, completion, error, flags
from support.services import CUT, Reply, closed_port_url

from evitier.errors import InputError
from evitier.models.llm.server import Server
from evitier.models.llm.settings import LlmSettings
from evitier.sources.http import ServiceError

BAD_ANSWERS = [
    (completion(None, refusal="I cannot help."), "refused (I cannot help.)"),
    (completion(flags("A"), "content_filter"), "refused (content filter)"),
    (completion(flags("A"), "length"), "cut off"),
    (completion("Probably A."), "unreadable"),
]
TOO_LONG = [
    error(400, "Your messages resulted in 9000 tokens.", "context_length_exceeded"),
    error(400, "the request exceeds the available context size, try increasing it"),
    error(400, "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 64."),
]


def cohorts(count):
    return [f"A cohort of {size} people." for size in range(count)]


def for_the_woman(reply):
    return lambda request: reply if "woman" in abstract_in(request) else None


@pytest.mark.parametrize(("bad", "reason"), BAD_ANSWERS)
def test_a_bad_answer_is_retried_then_failed_and_never_cached(llm, train, label, bad, reason):
    folder = train()
    llm.rule = for_the_woman(bad)
    failed, fine = label(folder, "One woman.", "A cohort.")
    assert (failed.status, failed.levels, fine.levels, len(llm.requests)) == ("failed", [], ["B"], 4)
    assert reason in failed.reason

    llm.rule = lambda request: None
    assert [result.levels for result in label(folder, "One woman.", "A cohort.")] == [["C"], ["B"]]
    assert len(llm.requests) == 5


def test_a_retry_has_a_reminder_and_more_room(llm, train, label):
    llm.faults.append(completion('{"A": tr', "length"))
    assert label(train(), "One woman.")[0].levels == ["C"]
    first, second = (request.json for request in llm.requests)
    assert second["max_tokens"] == 2 * first["max_tokens"]
    assert "Reply with" in second["messages"][-1]["content"]


@pytest.mark.parametrize(
    "fault", [error(429, "Slow down"), error(503, "Loading"), CUT, Reply({"choices": []})]
)
def test_a_passing_fault_is_waited_out(llm, train, label, fault):
    llm.faults.extend([fault, fault, error(429, "Slow down", **{"Retry-After": "20"})])
    assert label(train(), "One woman.")[0].levels == ["C"]
    assert llm.waits == [1, 2, 20]


def test_a_silent_server_times_out(llm, train, label):
    llm.faults.append(Reply(hang=True))
    assert label(train("--set", "timeout=1"), "One woman.")[0].levels == ["C"]


@pytest.mark.parametrize(
    ("rejection", "sent", "left_out"),
    [
        (error(400, "Unknown field"), "max_tokens", "response_format"),
        (error(500, "response_format is not supported"), "max_tokens", "response_format"),
        (error(400, "Use 'max_completion_tokens' instead."), "max_completion_tokens", "max_tokens"),
        (error(400, "'temperature' does not support 0"), "response_format", "temperature"),
    ],
)
def test_what_a_server_rejects_is_left_out_from_then_on(llm, train, label, rejection, sent, left_out):
    llm.rule = lambda request: rejection if left_out in request.json else None
    results = label(train("--set", "concurrency=1"), *cohorts(3))
    assert [result.levels for result in results] == [["B"]] * 3
    assert len(llm.requests) == 4
    assert sent in llm.requests[-1].json


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        *((reply, "fewer --shots") for reply in TOO_LONG),
        (error(500, "Oops"), "500"),
        (error(400, "No"), "400"),
    ],
)
def test_one_prompt_that_the_server_cannot_take_fails_alone_but_all_stop_the_run(
    llm, train, label, reply, reason
):
    folder = train()
    llm.rule = for_the_woman(reply)
    failed, fine = label(folder, "One woman.", "A cohort.")
    assert (failed.status, fine.status) == ("failed", "ok")
    assert reason in failed.reason
    with pytest.raises(ServiceError, match=reason):
        label(folder, "One woman.", "Another woman.")


def test_a_server_that_cuts_prompts_silently_is_noticed(llm, train, label, caplog):
    llm.faults.append(completion(flags("B"), prompt_tokens=2048))
    label(train(), "A cohort was seen. " * 1000)
    assert "may be cutting prompts" in caplog.text


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, "Incorrect API key: sk-secret"), "does not accept the key in OPENAI_API_KEY"),
        (error(403, "sk-secret may not use this model"), "may not use this model"),
        (error(404, "No such model"), "Check the model's name"),
        (error(429, "Out of credit", "insufficient_quota"), "quota"),
    ],
)
def test_a_fault_of_the_account_stops_at_once(llm, train, label, monkeypatch, reply, message):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    llm.rule = lambda request: reply
    with pytest.raises(ServiceError, match=message) as caught:
        label(train(), *cohorts(30))
    assert "sk-secret" not in str(caught.value)
    assert len(llm.requests) <= 4


@pytest.mark.parametrize("status", [429, 500])
def test_an_outage_stops_the_run_and_a_rerun_pays_only_for_the_rest(llm, train, label, status):
    folder = train("--set", "concurrency=1")
    llm.rule = lambda request: error(status, "Down") if len(llm.requests) > 5 else None
    with pytest.raises(ServiceError, match="cached"):
        label(folder, *cohorts(20))
    llm.requests.clear()
    llm.rule = lambda request: None
    assert all(result.levels == ["B"] for result in label(folder, *cohorts(20)))
    assert len(llm.requests) == 15


def test_no_server_is_said_after_one_short_wait(llm, train, label, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", closed_port_url())
    with pytest.raises(ServiceError, match="cannot be reached"):
        label(train(), "One woman.")
    assert llm.waits == [1]


def test_openai_itself_needs_a_key_before_a_client_is_made(llm, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(ServiceError, match="Set OPENAI_API_KEY"):
        Server(LlmSettings("tiny")).connect()


def test_concurrency_is_used_and_bounded(llm, train, label):
    together, active, peaks = threading.Barrier(3, timeout=30), [], []

    def wait_for_company(request):
        active.append(request)
        together.wait()
        peaks.append(len(active))
        together.wait()
        active.remove(request)

    llm.rule = wait_for_company
    label(train("--set", "concurrency=3"), *cohorts(12))
    assert set(peaks) == {3}


def test_the_cache_tells_models_and_servers_apart_and_survives_damage(llm, train, label, monkeypatch):
    label(train(), "One woman.")
    (entry,) = Path(os.environ["EVITIER_CACHE_DIR"]).glob("llm/*")
    entry.write_text("{")
    label(train(), "One woman.")
    label(train("--llm-model", "other"), "One woman.")
    assert len(llm.requests) == 3
    with Llm() as second:
        monkeypatch.setenv("OPENAI_BASE_URL", second.url)
        label(train(), "One woman.")
    assert len(second.requests) == 1


def test_the_key_is_sent_and_never_stored(llm, train, label, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    folder = train("--shots", 1)
    label(folder, "One woman.")
    assert llm.requests[0].headers["authorization"] == "Bearer sk-secret"
    files = [*folder.iterdir(), *Path(os.environ["EVITIER_CACHE_DIR"]).glob("llm/*")]
    assert "sk-secret" not in caplog.text + "".join(file.read_text("latin-1") for file in files)
    assert f"to tiny at {llm.url}" in caplog.text


def test_neither_a_folder_nor_a_redirect_sends_requests_elsewhere(llm, train, label):
    folder = train()
    with Llm() as elsewhere:
        llm.faults.append(Reply(status=307, headers={"Location": elsewhere.url}))
        with pytest.raises(ServiceError, match="307"):
            label(folder, "One woman.")
        manifest = json.loads((folder / "manifest.json").read_text())
        manifest["settings"]["base_url"] = elsewhere.url
        (folder / "manifest.json").write_text(json.dumps(manifest))
        with pytest.raises(InputError, match="base_url"):
            label(folder, "One woman.")
    assert elsewhere.requests == []
