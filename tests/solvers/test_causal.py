import pytest
import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from solvers import heartbeat
from solvers.answering import choose
from solvers.parameters import CausalParameters
from solvers.pretrained import causal
from solvers.pretrained.chat_prompts import chat_prompts
from solvers.scores import SolverError, value_of
from tests.factories import whole_exam_data
from tests.solvers.problems import answers, reading
from todai_site.examfile.exam import parse_exam
from todai_site.examfile.splitting import split

PROBLEMS = [split(problem)[0] for problem in parse_exam(whole_exam_data(), "test").problems]


def save_llama(folder, tokens):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=tokens, initializer_range=0.5, **sizes)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A Llama with random weights, and a chat template."""
    folder, words = tmp_path_factory.mktemp("tiny"), Tokenizer(models.BPE())
    words.pre_tokenizer, words.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    words.train_from_iterator(["Answer: A B C D"], trainers.BpeTrainer(initial_alphabet=words.pre_tokenizer.alphabet()))
    template = "<user>{{ messages[0].content }}{% if add_generation_prompt %}<robot>{% endif %}"
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, chat_template=template).save_pretrained(folder)
    save_llama(folder, words.get_vocab_size())
    return str(folder)


def test_every_blank_of_every_type_is_answered(tiny):
    for problem in PROBLEMS:
        assert None not in map(value_of, answers("causal", problem, model=tiny))


def test_each_pass_is_a_sign_of_life(tiny):
    solver, events = causal.Causal(CausalParameters(model=tiny)), []
    solver.model.model.embed_tokens.register_forward_hook(lambda *_: events.append("pass"))
    with heartbeat.listening(lambda: events.append("beat")):
        solver.score(PROBLEMS[:1])
    assert len(events) > 2 and events == ["beat", "pass"] * (len(events) // 2)


def test_a_passage_is_read_once_and_gives_what_transformers_gives_for_each_whole_prompt(tiny, monkeypatch):
    monkeypatch.setattr(causal, "fastest_float", lambda: torch.float32)
    solver, problem, read = causal.Causal(CausalParameters(model=tiny)), PROBLEMS[0], []
    solver.model.model.embed_tokens.register_forward_hook(lambda layer, ids, output: read.append(ids[0].numel()))
    found = choose(problem, solver.score([problem])[0], "mean")
    prompts = list(chat_prompts(problem, solver.parameters, one_letter=True))
    assert sum(read) < 0.7 * sum(len(solver.tokens(prompt.text)) for prompt in prompts)
    for prompt in prompts:
        ids = solver.tokenizer(f"<user>{prompt.text}<robot>Answer:", return_tensors="pt").input_ids
        answer = found[prompt.blanks[0]]
        if prompt.options:
            letters = [solver.tokenizer.encode(f" {letter}")[0] for letter in "ABCD"[: prompt.options]]
            expected = solver.model(ids).logits[0, -1, letters].log_softmax(0).tolist()
            assert answer["scores"] == pytest.approx(expected, abs=0.002)
        else:
            written = solver.model.generate(ids, max_new_tokens=16, do_sample=False)[0, ids.shape[1] :]
            assert answer["text"].split()[0] in solver.tokenizer.decode(written)


def test_a_passage_past_the_context_is_unanswered(tiny):
    [answer] = answers("causal", reading("Very long. " * 300, "Why?", ["Yes.", "No."]), model=tiny)
    assert answer["choice"] is None and "context" in answer["note"]


def test_a_model_with_only_a_sentencepiece_tokenizer_loads_and_reads_its_pieces(tmp_path):
    lines = [*PROBLEMS[0].parts, *[f"Answer: {letter}" for letter in "ABCD" * 20]]
    with (tmp_path / "tokenizer.model").open("wb") as file:
        settings = {"model_type": "bpe", "vocab_size": 400, "byte_fallback": True}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(lines), model_writer=file, **settings)
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "LlamaTokenizer"}')
    save_llama(tmp_path, 400)
    solver, text = causal.Causal(CausalParameters(model=str(tmp_path))), "The harvest came in autumn."
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(tmp_path / "tokenizer.model"))
    assert solver.tokenizer.encode(text, add_special_tokens=False) == pieces.encode(text)
    [answer] = answers("causal", reading(text, "When?", ["Spring.", "Autumn."]), model=str(tmp_path))
    assert answer["choice"] and len(set(answer["scores"])) == 2


def test_a_model_of_another_kind_is_refused(small_t5):
    with pytest.raises(SolverError, match="for the solver seq2seq"):
        answers("causal", PROBLEMS[0], model=small_t5)
