import os
import threading

import pytest
from django.core.management import call_command

from solvers import heartbeat
from solvers.answering import choose
from solvers.parameters import ServerParameters
from solvers.pretrained.server import Server
from solvers.problems import Problem
from solvers.registry import configure
from solvers.scores import SolverError, values_of
from tests.factories import picture, whole_exam_data
from tests.solvers.llama import KEY, llama_server
from tests.solvers.problems import READING, TITLE, reading
from tests.solvers.stand_in import completion
from todai_site.examfile.exam import parse_exam
from todai_site.examfile.grading import grade
from todai_site.examfile.splitting import split
from todai_site.runs.arguments import config_from
from todai_site.runs.models import Run, name_of


def ask(problem, **values):
    [scores] = Server(ServerParameters(**values)).score([problem])
    return choose(problem, scores, "mean")


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama")) as address:
        yield address


@pytest.fixture
def real(llama, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_URL", llama)
    monkeypatch.setenv("TODAI_LLM_KEY", KEY)


def test_a_real_server_answers_with_probabilities(real):
    answered = [answer for problem in (READING, TITLE) for answer in ask(problem, max_tokens=12) if answer["choice"]]
    assert answered
    assert all("note" not in answer and sorted(answer["probabilities"])[-2] > 0.001 for answer in answered)


def test_a_passage_longer_than_a_real_servers_context_is_unanswered(real):
    [answer] = ask(reading("Very long. " * 600, "Why?", ["Yes.", "No."]))
    assert answer["choice"] is None and "longer than the server's context" in answer["note"]


def test_a_real_server_whose_model_takes_no_pictures_reads_their_descriptions(real, caplog):
    question = {"type": "reading", "text": "Which colour?", "options": ["Red", "Blue"], "blanks": [{"label": "1"}]}
    problem = Problem(passage=[{"text": "![A red flag.](flag.png)"}], questions=[question])
    [answer] = ask(problem.with_pictures({"flag.png": picture()}), max_tokens=12)
    assert (answer["pictures"], "A red flag." in answer["input"]) == (0, True) and answer["reply"]
    assert "image input is not supported" in caplog.text


def test_a_wrong_key_fails_the_run_without_showing_it(real, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_KEY", "wrong-secret")
    with pytest.raises(SolverError, match="401") as error:
        ask(READING)
    assert "wrong-secret" not in str(error.value)


@pytest.mark.parametrize(
    "reply",
    [
        "C",
        " (C)",
        "**C**",
        "C: They catch fish.",
        "Answer: C",
        "The answer is C.",
        "<think>Answer: A</think>\nC",
        "A: no.\nB: no.\nSo the **answer** is:\n\nC",
        "A: no.\nC: yes.\n**Answer:** C",
    ],
)
def test_a_letter_is_read_as_models_write_it(script, reply):
    script.append(reply)
    assert ask(READING)[0]["choice"] == 3


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "A fisherman, I think",
        "A or B",
        "E",
        "I cannot say.",
        "A, B",
        "A: no.\nB: no.",
        "<think>\nAnswer: A",
        None,
        (200, [1]),
    ],
)
def test_a_reply_that_cannot_be_read_is_unanswered_not_guessed(script, reply):
    script.append(reply)
    [answer] = ask(READING)
    assert (answer["choice"], answer["confidence"]) == (None, None) and answer["note"]


def test_one_unread_reply_leaves_the_other_headings_assigned(script):
    script += ["D", "no idea", "C"]
    assert [answer["choice"] for answer in ask(TITLE)] == [4, None, 3]


def test_each_reply_is_a_sign_of_life(script):
    script += ["D", "A", "C"]
    heard = []
    with heartbeat.listening(lambda: heard.append("beat")):
        ask(TITLE)
    assert len(heard) == 3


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


def test_every_question_type_is_asked_and_read(script):
    problem, key = split(parse_exam(whole_exam_data(), "test").problems[0])
    script += ["B", "B", "A", "C and A", "B", "A", "B", "A", "It says so.\nAnswer: **1891**", '"harvest"', "A"]
    answers = ask(problem)
    assert grade(key, values_of(answers)).full_credit and not script
    assert "What belongs in [3]?" in answers[2]["input"] and "(A) The first one" in answers[6]["input"]
    assert "letters of the 2 best" in answers[3]["input"] and "at most 2" in answers[9]["input"]


def test_reasoning_and_token_counts_are_stored_and_a_spent_budget_is_named(script):
    usage, thought = {"prompt_tokens": 300, "completion_tokens": 90}, {"reasoning_content": "Fish, so C."}
    script += [completion("C", usage, thought), completion("", usage, thought, finish_reason="length")]
    [answer], [spent] = ask(READING), ask(READING)
    assert (answer["choice"], answer["confidence"], answer["reply_tokens"]) == (3, None, 90)
    assert answer["reply"] == "<think>Fish, so C.</think>\nC"
    assert spent["choice"] is None and "max_tokens" in spent["note"]


def test_the_log_probabilities_at_the_answer_outweigh_the_letter_said(script):
    def token(text, **others):
        return {"token": text, "logprob": -2, "top_logprobs": [{"token": t, "logprob": p} for t, p in others.items()]}

    tokens = [token("A", D=-0.1), token(" guess.\n"), token("Answer:"), token(" A", B=-0.2), token("")]
    script.append(completion("A guess.\nAnswer: A", logprobs={"content": tokens}))
    [answer] = ask(READING)
    assert (answer["choice"], answer["confidence"]) == (2, pytest.approx(0.858, abs=0.001))


def test_a_reasoning_model_is_asked_as_it_demands(script):
    def reply(request):
        if "max_tokens" in request:
            return 400, {"error": "'max_tokens' is not supported. Use 'max_completion_tokens' instead."}
        if "temperature" in request:
            return 400, {"error": "'temperature' does not support 0 with this model."}
        if "logprobs" in request or "top_logprobs" in request:
            return 403, {"error": "You are not allowed to request logprobs from this model"}
        return "DAC"[-len(script) - 1] if request["max_completion_tokens"] == 500 else ""

    script += [reply] * 6
    assert [answer["choice"] for answer in ask(TITLE, max_tokens=500)] == [4, 1, 3]


def test_retry_after_is_obeyed_and_an_errors_body_is_shown_without_the_key(script, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_KEY", "sk-heron")
    monkeypatch.setattr("solvers.pretrained.chat_client.time.sleep", (waits := []).append)
    script += [(429, {}, ("Retry-After", "7"))] * 4 + [(404, {"error": "no such model for sk-heron"})]
    with pytest.raises(SolverError, match=r"404.*no such model for .hidden"):
        ask(READING)
    assert waits == [7] * 4


@pytest.mark.parametrize(("counts", "choice"), [((2048, 2048), None), ((5, 5), None), ((2048, 2112), 3)])
def test_a_prompt_that_was_cut_in_silence_is_unanswered(script, counts, choice):
    script += [completion("C", {"prompt_tokens": count}) for count in counts]
    assert ask(READING)[0]["choice"] == choice


def test_several_requests_go_at_a_time(script, monkeypatch):
    monkeypatch.setenv("TODAI_LLM_REQUESTS", "3")
    together = threading.Barrier(3, timeout=20)

    def reply(request):
        together.wait()
        return next(
            x for x, part in zip("DAC", TITLE.parts[1:], strict=True) if part in request["messages"][0]["content"]
        )

    script += [reply] * 3
    assert [answer["choice"] for answer in ask(TITLE)] == [4, 1, 3]


def test_a_template_comes_from_a_file_and_is_named_by_its_hash(script, tmp_path):
    (path := tmp_path / "prompt.txt").write_text('Think. {"a": 1} {question}\n{options}')
    config = config_from({"config": None, "solver": "server", "values": [("template", str(path))]})
    script.append("C")
    assert ask(READING, **config.values)[0]["input"].startswith('Think. {"a": 1} ')
    assert name_of(config).startswith("server (template=#")


def test_a_models_name_stays_a_name_beside_a_folder_that_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "qwen3").mkdir()
    assert config_from({"config": None, "solver": "server", "values": [("model", "qwen3")]}).values["model"] == "qwen3"


def test_evaluate_asks_by_itself_and_another_address_is_another_revision(script, collection, monkeypatch):
    script += ["A"] * 6
    call_command("evaluate", "--collection", "town", "--solver", "server")
    run = Run.objects.get()
    assert (run.state, run.jobs.count(), script) == ("done", 0, [])
    monkeypatch.setenv("TODAI_LLM_URL", f"{os.environ['TODAI_LLM_URL']}/other")
    assert configure("server").provenance().revision != run.revision
