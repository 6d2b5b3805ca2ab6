import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from solvers.answering import choose
from solvers.parameters import ServerParameters
from solvers.pretrained.server import Server
from solvers.scores import SolverError
from tests.solvers.llama import KEY, llama_server
from tests.solvers.problems import READING, TITLE, reading


def ask(problem):
    [scores] = Server(ServerParameters()).score([problem])
    return choose(problem, scores, "mean")


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama")) as address:
        yield address


@pytest.fixture
def real(llama, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_URL", llama)
    monkeypatch.setenv("TODAI_LLM_KEY", KEY)


@pytest.fixture
def script(monkeypatch):
    """A server that gives the listed replies in turn: a text, or a status with a body, or seconds of silence."""
    replies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if isinstance(reply := replies.pop(0), float):
                return time.sleep(reply)
            status, body = reply if isinstance(reply, tuple) else (200, {"choices": [{"message": {"content": reply}}]})
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("TODAI_LLM_URL", f"http://127.0.0.1:{server.server_port}/v1")
        yield replies
        server.shutdown()


def test_a_real_server_answers_with_probabilities(real):
    answered = [answer for problem in (READING, TITLE) for answer in ask(problem) if answer["choice"]]
    assert answered
    assert all("note" not in answer and sorted(answer["probabilities"])[-2] > 0.001 for answer in answered)


def test_a_passage_longer_than_a_real_servers_context_is_unanswered(real):
    [answer] = ask(reading("Very long. " * 600, "Why?", ["Yes.", "No."]))
    assert answer["choice"] is None and "longer than the server's context" in answer["note"]


def test_a_wrong_key_fails_the_run_without_showing_it(real, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_KEY", "wrong-secret")
    with pytest.raises(SolverError, match="401") as error:
        ask(READING)
    assert "wrong-secret" not in str(error.value)


@pytest.mark.parametrize("reply", ["C", " (C)", "**C**", "C: They catch fish.", "Answer: C", "The answer is C."])
def test_a_letter_is_read_as_models_write_it(script, reply):
    script.append(reply)
    assert ask(READING)[0]["choice"] == 3


@pytest.mark.parametrize("reply", ["", "A fisherman, I think", "A or B", "E", "I cannot say.", None, (200, [1])])
def test_a_reply_that_cannot_be_read_is_unanswered_not_guessed(script, reply):
    script.append(reply)
    [answer] = ask(READING)
    assert (answer["choice"], answer["confidence"]) == (None, None) and answer["note"]


def test_one_unread_reply_leaves_the_other_headings_assigned(script):
    script += ["D", "no idea", "C"]
    assert [answer["choice"] for answer in ask(TITLE)] == [4, None, 3]


def test_passing_faults_and_silence_are_retried(script, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_TIMEOUT", "1")
    script += [(503, {}), 1.5, "B"]
    assert ask(READING)[0]["choice"] == 2


def test_retries_are_bounded(script):
    script += [(500, {})] * 4
    with pytest.raises(SolverError, match="3 times in a row"):
        ask(READING)
    assert len(script) == 1


def test_a_server_that_refuses_log_probabilities_is_asked_without(script):
    script += [(400, {"error": "logprobs are not supported"}), "A"]
    assert ask(READING)[0]["choice"] == 1


def test_a_missing_address_names_the_setting(monkeypatch):
    monkeypatch.delenv("TODAI_LLM_URL", raising=False)
    with pytest.raises(SolverError, match="TODAI_LLM_URL"):
        ask(READING)
