import logging
import os
import threading
import time
from pathlib import Path

import httpx
import pytest
from support.services import CUT, Files, Record, Reply, closed_port_url

from evitier.errors import StoppedError
from evitier.sources import http
from evitier.sources.http import Client, Service, ServiceError, _pace
from evitier.sources.piboso import PIBOSO


@pytest.fixture
def host(piboso_files):
    piboso_files.files = {"one": "first", "two": "second"}
    return piboso_files


def get(*names, resume=False):
    with Client(PIBOSO, resume=resume) as client:
        return [client.ask(name, bytes.decode) for name in names]


def kept_answers():
    return [path for path in Path(os.environ["EVITIER_CACHE_DIR"]).rglob("*") if path.is_file()]


@pytest.mark.parametrize("fault", [Reply(status=429), Reply(status=500), Reply(status=503), CUT])
def test_a_passing_fault_is_retried_with_longer_waits(host, fault):
    host.faults.extend([fault] * 3)
    assert get("one") == ["first"]
    assert host.waits == [1, 2, 4]


def test_a_silent_server_times_out_and_is_asked_again(host, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", httpx.Timeout(1))
    host.faults.append(Reply(hang=True))
    assert get("one") == ["first"]


def test_retry_after_is_honoured(host):
    host.faults.append(Reply(status=429, headers={"Retry-After": "17"}))
    get("one")
    assert host.waits == [17]


def test_throttling_is_waited_out_for_longer_than_five_minutes(host):
    host.faults.extend([Reply(status=429)] * 50)
    with pytest.raises(ServiceError, match="429 Too Many Requests"):
        get("one")
    assert sum(host.waits) > 300


def test_other_refusals_are_not_retried(host):
    with pytest.raises(ServiceError, match="404 Not Found"):
        get("three")
    assert len(host.requests) == 1


def test_an_interrupted_download_resumes_and_then_leaves_nothing(host):
    host.faults.extend([None, *[CUT] * 5])
    with pytest.raises(ServiceError, match="it will resume"):
        get("one", "two", resume=True)
    host.requests.clear()
    assert get("one", "two", resume=True) == ["first", "second"]
    assert [request.path for request in host.requests] == ["/two"]
    assert kept_answers() == []


def test_an_old_interruption_is_not_resumed(host, monkeypatch):
    with pytest.raises(ServiceError):
        get("one", "three", resume=True)
    assert kept_answers()
    monkeypatch.setattr(time, "time", lambda: 2**32)
    host.files["one"] = "changed"
    assert get("one", resume=True) == ["changed"]


def test_an_unwritable_cache_costs_only_a_warning(host, monkeypatch, tmp_path, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EVITIER_CACHE_DIR", str(tmp_path / "file"))
    assert get("one", "two", resume=True) == ["first", "second"]
    assert caplog.text.count("EVITIER_CACHE_DIR") == 1


def test_the_proxy_of_the_environment_is_used(host, monkeypatch):
    with Files() as proxy:
        proxy.files = {f"{host.url}/one": "through the proxy"}
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert get("one") == ["through the proxy"]


@pytest.mark.parametrize(
    ("variable", "value"), [("HTTP_PROXY", "gopher://127.0.0.1:1"), ("EVITIER_PIBOSO_URL", "no address")]
)
def test_a_wrong_setting_is_named(host, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ServiceError, match=variable[-5:]):
        get("one")


@pytest.mark.parametrize("command", [["civic"], ["piboso"], ["pubmed", "melanoma"]])
def test_no_network_is_one_line_after_one_short_wait(host, run, monkeypatch, tmp_path, command):
    for variable in ("EVITIER_CIVIC_URL", "EVITIER_EUTILS_URL", "EVITIER_PIBOSO_URL"):
        monkeypatch.setenv(variable, closed_port_url())
    result = run("fetch", *command, "-o", tmp_path / "out.jsonl")
    assert result.status == 1
    assert result.err.count("\n") == 1
    assert "cannot be reached" in result.err
    assert host.waits == [1]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("key", "rate"), [(None, 3), ("secret-key", 10)])
def test_requests_keep_to_the_rate_limit(eutils, run, monkeypatch, tmp_path, key, rate):
    if key:
        monkeypatch.setenv("NCBI_API_KEY", key)
    eutils.key = key
    eutils.add(Record("1"))
    monkeypatch.setattr(http, "_pace", _pace)
    started = time.monotonic()
    assert run("fetch", "pubmed", "melanoma", "-o", tmp_path / "hits.jsonl").status == 0
    assert time.monotonic() - started > (len(eutils.requests) - 1) / rate > 0


def test_stop_ends_the_wait_for_a_turn(host, monkeypatch):
    monkeypatch.setattr(http, "_pace", _pace)
    stop = threading.Event()
    with Client(Service("Slow", host.url, "SLOW_URL", rate=0.001), stop=stop) as client:
        client.ask("one", bytes)
        threading.Timer(0.05, stop.set).start()
        with pytest.raises(StoppedError):
            client.ask("two", bytes)
    assert len(host.requests) == 1


@pytest.mark.parametrize("accepted", ["secret-key", "another-key"])
def test_a_key_reaches_no_log_address_or_file(eutils, run, monkeypatch, tmp_path, caplog, accepted):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("NCBI_API_KEY", "secret-key\n")
    eutils.key = accepted
    eutils.add(Record("1"))
    eutils.faults.extend([None, *[CUT] * 5])
    result = run("fetch", "pubmed", "melanoma", "-o", tmp_path / "hits.jsonl")
    assert eutils.requests[0].form["api_key"] == "secret-key"
    assert ("Check NCBI_API_KEY" in result.err) == (accepted != "secret-key")
    stored = "".join(f"{path}{path.read_bytes()}" for path in kept_answers())
    assert "secret-key" not in result.err + caplog.text + stored + eutils.requests[0].path


def test_a_key_does_not_follow_a_redirect(eutils, run, monkeypatch, tmp_path):
    monkeypatch.setenv("NCBI_API_KEY", "secret-key")
    with Files() as elsewhere:
        eutils.faults.append(Reply(status=307, headers={"Location": elsewhere.url}))
        result = run("fetch", "pubmed", "melanoma", "-o", tmp_path / "hits.jsonl")
    assert (result.status, elsewhere.requests) == (1, [])
