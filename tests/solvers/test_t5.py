"""Our forward pass of T5 against transformers'."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from solvers import heartbeat
from solvers.answering import solve
from solvers.pretrained import linear
from solvers.pretrained.runtimes import Asking, T5Runtime, TransformersRuntime, sharing_a_passage
from solvers.pretrained.streams import streams
from solvers.pretrained.t5 import T5
from solvers.pretrained.t5_layers import HEAD_BY_HEAD
from solvers.problems import Problem
from solvers.registry import configure

PASSAGE, ENDING, OTHER_ENDING = tuple(3 + place % 47 for place in range(150)), [9, 8, 7, 1], [5, 6, 1]
needs_int8 = pytest.mark.skipif(not linear.has_int8(), reason="int8 needs an x86 processor with AVX2, and no GPU")


@pytest.fixture(params=["gated-gelu", "relu"], ids=["flan-t5", "the first t5"])
def runtimes(request, monkeypatch):
    monkeypatch.setattr(linear, "has_int8", lambda: False)
    monkeypatch.setattr(linear, "fastest_float", lambda: torch.float32)
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=50,
        d_model=32,
        d_kv=8,
        d_ff=48,
        num_heads=3,
        num_layers=6,
        feed_forward_proj=request.param,
        tie_word_embeddings=request.param == "relu",
        decoder_start_token_id=0,
    )
    model = T5ForConditionalGeneration(config).eval()
    return T5Runtime(model), TransformersRuntime(model)


def logits(runtime, *askings):
    return np.array([reply.logits for each in runtime.replies(askings, [4, 5, 6]) for reply in each])


@pytest.mark.parametrize("head_by_head", [False, pytest.param(True, marks=needs_int8)])
def test_with_no_passage_set_apart_the_logits_are_those_of_transformers(runtimes, monkeypatch, head_by_head):
    monkeypatch.setattr("solvers.pretrained.t5_layers.onednn_attends_faster", lambda: head_by_head)
    texts = [*PASSAGE, *ENDING], OTHER_ENDING, [*PASSAGE, *PASSAGE, *ENDING]
    assert len(texts[0]) < HEAD_BY_HEAD < len(texts[2])
    ours, theirs = (logits(each, *(Asking((), [text]) for text in texts)) for each in runtimes)
    assert ours == pytest.approx(theirs, abs=0.01)


def test_replies_scored_side_by_side_have_the_likelihoods_that_they_have_alone(runtimes):
    ours, theirs = (
        each.log_likelihoods(each.read([*PASSAGE]), [ENDING, OTHER_ENDING, [*PASSAGE] * 3, [1]]) for each in runtimes
    )
    assert ours == pytest.approx(theirs, abs=0.01, rel=1e-4)


def test_reading_a_prompt_is_a_sign_of_life(runtimes):
    heard = []
    for runtime in runtimes:
        with heartbeat.listening(partial(heard.append, runtime)):
            runtime.read([*PASSAGE])
    assert heard == list(runtimes)


def test_the_attention_is_that_of_the_last_layer_of_six(runtimes):
    ours, theirs = runtimes
    theirs.model.encoder.set_attn_implementation("eager")
    last = theirs.model.encoder(torch.tensor([[*PASSAGE, *ENDING]]), output_attentions=True).attentions[-1].detach()
    [[reply]] = ours.replies([Asking(PASSAGE, [ENDING])], [4])
    assert reply.attention == pytest.approx(last[0].mean(dim=0)[len(PASSAGE) :, : len(PASSAGE)].numpy(), abs=1e-4)


def test_sharing_a_passage_with_a_copy_of_oneself_changes_nothing(runtimes):
    one = Asking(PASSAGE, [ENDING])
    twice = np.vstack([logits(runtimes[0], one)] * 2)
    assert logits(runtimes[0], one, one) == pytest.approx(twice, abs=1e-4)
    assert logits(runtimes[0], Asking(PASSAGE, [ENDING, ENDING])) == pytest.approx(twice, abs=1e-4)


def test_each_question_gets_its_own_reply_whatever_the_order(runtimes):
    askings = [Asking(PASSAGE[:9], [ENDING]), Asking(PASSAGE, [ENDING]), Asking(PASSAGE[:9], [OTHER_ENDING])]
    forwards, backwards = (logits(runtimes[0], *each) for each in (askings, askings[::-1]))
    assert forwards == pytest.approx(backwards[::-1], abs=1e-4)
    assert forwards[1] == pytest.approx(logits(runtimes[0], askings[1])[0], abs=1e-4)
    assert forwards[0] != pytest.approx(forwards[2], abs=1e-2)


def test_only_a_problems_own_questions_share_its_passage_and_only_so_many():
    short, long = Asking(PASSAGE, [ENDING], "one"), Asking(PASSAGE, [ENDING * 200], "one")
    assert sharing_a_passage([short, Asking(PASSAGE, [ENDING], "two"), short, long, long]) == [[0, 2], [3], [4], [1]]


def test_streams_leave_the_number_of_threads_as_it_was():
    before = torch.get_num_threads()
    with streams(tasks=2) as submit:
        assert submit(torch.get_num_threads).result() <= before
    with ThreadPoolExecutor() as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == before


@needs_int8
def test_int8_is_close_even_at_full_scale_and_does_not_depend_on_the_batch():
    torch.manual_seed(0)
    weight, x = torch.randn(64, 128), torch.randn(5, 128)
    x[0], x[1] = weight[0] * 1000, 0  # the first gives the largest sums, which could overflow
    layer, exact = linear.Int8Linear([weight]), x @ weight.T
    [found], [alone] = layer(x), layer(x[2:3])
    assert ((found - exact).norm(dim=1) <= 0.02 * exact.norm(dim=1) + 1e-6).all()
    assert alone == pytest.approx(found[2:3], abs=1e-5)


def test_the_default_path_agrees_with_transformers_on_questions_that_share_a_passage(small_t5, monkeypatch):
    story = (
        "Mika bought tomato seeds at the market in March. They cost two dollars. In May she planted them behind the "
        "school, and rabbits ate the first leaves. Her uncle built a fence. In August she cooked soup for her class."
    )
    asked = {
        "What did Mika buy?": ["a fence", "some seeds", "a rabbit"],
        "Who built the fence?": ["her uncle", "her teacher", "her class"],
        "What ate the leaves?": ["birds", "goats", "rabbits"],
        "When did she cook?": ["in March", "in August", "in May"],
        "How much were the seeds?": ["two dollars", "ten dollars", "nothing"],
    }
    questions = [
        {"type": "reading", "text": text, "options": options, "blanks": [{"label": str(at)}]}
        for at, (text, options) in enumerate(asked.items())
    ]
    problem, shared, begin = Problem(passage=[{"text": story}], questions=questions), [], T5.begin
    monkeypatch.setattr(T5, "begin", lambda t5, passage, some: shared.append(len(some)) or begin(t5, passage, some))
    ours, theirs = (
        solve(configure("seq2seq", {"model": small_t5, "precision": precision}), [problem])[0].answers
        for precision in ("fastest", "float32")
    )
    assert shared == [5]
    found, exact = (np.array([answer["probabilities"] for answer in each]) for each in (ours, theirs))
    assert found == pytest.approx(exact, abs=0.2) and abs(found - exact).mean() < 0.08
    clear = exact.max(axis=1) > 0.6  # so small a model has no view on some questions
    assert clear.sum() >= 3 and (found.argmax(axis=1) == exact.argmax(axis=1))[clear].all()


def test_long_prompts_are_read_in_waves_and_each_still_gets_its_own_reply(runtimes, monkeypatch):
    askings = [Asking(PASSAGE[:length], [ENDING]) for length in (9, 150, 40, 100)]
    together = logits(runtimes[0], *askings)
    monkeypatch.setattr("solvers.pretrained.runtimes.IN_MEMORY", 100)
    monkeypatch.setattr("solvers.pretrained.t5_layers.ROWS_AT_ONCE", 3)
    assert logits(runtimes[0], *askings) == pytest.approx(together, abs=1e-4)


def test_a_long_texts_bias_in_blocks_gives_the_replies_of_a_whole_one(runtimes, monkeypatch):
    askings = [Asking(passage, [ENDING, OTHER_ENDING]) for passage in (PASSAGE, PASSAGE, PASSAGE * 2, PASSAGE * 2)]
    whole = logits(runtimes[0], *askings)
    monkeypatch.setattr("solvers.pretrained.t5_layers.LONG", 100)
    monkeypatch.setattr("solvers.pretrained.t5_layers.ROWS_AT_ONCE", 64)
    assert logits(runtimes[0], *askings) == pytest.approx(whole, abs=1e-3)
