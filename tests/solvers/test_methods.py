"""The methods for whole exams, with small models. All texts here are model-written."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from solvers import heartbeat
from solvers.answering import solve
from solvers.methods.choices import choice_of
from solvers.methods.forms import verdicts_of
from solvers.methods.sounds import features
from solvers.methods.stems import Stem, stem_of, with_rows_as_sentences
from solvers.presets import PRESETS
from solvers.pretrained.language_model import language_model
from solvers.probability import inclusion_chances
from solvers.problems import Problem
from solvers.question_types import ALL_TYPES
from solvers.registry import configure
from solvers.scores import OTHER_FORM, SolverError, value_of
from tests.factories import exam_data, whole_exam_data
from tests.models import downloaded
from todai_site.examfile.exam import parse_exam
from todai_site.examfile.splitting import split

STORY = [
    {"label": "A", "text": "In March, Mika bought tomato seeds at the market. They cost two dollars."},
    {"label": "B", "text": "In May, she planted them behind the school. Rabbits ate the first leaves."},
    {"label": "C", "text": "In August, she cooked soup for her class. Everyone liked it."},
]


@pytest.fixture(scope="session")
def decoder():
    return downloaded("HuggingFaceTB/SmolLM2-135M")


@pytest.fixture(scope="session")
def ranker():
    return downloaded("cross-encoder/ms-marco-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def classifier():
    return downloaded("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")


@pytest.fixture
def small(small_t5, small_encoder):
    return {"model": small_t5, "finder": small_encoder}


def problem(kind, text="", options=(), blanks=("1",), passage=(), **more):
    blanks = [{"label": blank} if isinstance(blank, str) else blank for blank in blanks]
    question = {"type": kind, "text": text, "options": options, "blanks": blanks, **more}
    return Problem(passage=[{"text": p} if isinstance(p, str) else p for p in passage], questions=[question])


def answers(solver, asked, **values):
    return solve(configure(solver, values), [asked])[0].answers


def values(solver, asked, **more):
    return list(map(value_of, answers(solver, asked, **more)))


def quoted(asked, answer):
    return [asked.parts[part - 1][start:end] for part, start, end, _ in answer["evidence"]]


@pytest.mark.parametrize(
    ("word", "sound"),
    [
        ("lau<u>gh</u>", "f"),
        ("walk<u>ed</u>", "t"),
        ("dou<u>b</u>t", ""),
        ("e<u>x</u>act", "gz"),
        ("h<u>ear</u>t", "ɑr"),
        ("<u>Ch</u>emist", "k"),
    ],
)
def test_underlined_letters_are_matched_with_their_sounds(word, sound):
    assert features(word, by_sound=True)[0] == sound


def test_the_odd_word_is_found_by_stress_and_the_answer_says_where_it_lies():
    [answer] = answers("odd-word", problem("sound", options=["banana", "tomato", "elephant", "computer"]))
    assert (answer["choice"], answer["how"]["values"]) == (3, {"word": "elephant", "own": "1", "rest": "2"})
    assert answer["confidence"] > 0.9


def test_words_that_the_dictionary_lacks_are_unanswered_with_the_reason():
    [answer] = answers("odd-word", problem("sound", options=["zzqx", "猫", "cat"]))
    assert answer["choice"] is None and "dictionary" in answer["note"]


def test_texts_read_as_a_tree_have_the_likelihoods_that_transformers_gives_each(decoder):
    texts, ours = ["She has lived here since May.", "She has live here since May.", "No."], language_model(decoder)
    plain = AutoModelForCausalLM.from_pretrained(decoder, dtype=torch.float32).requires_grad_(False)
    rows = [torch.tensor([ours.tokenizer.encode(f"\n{text}")]) for text in texts]
    theirs = [-float(plain(row, labels=row).loss) * (row.shape[1] - 1) for row in rows]
    assert ours.log_likelihoods(texts) == pytest.approx(theirs, abs=0.3)


def test_gaps_are_filled_in_a_passage_and_in_pairs(decoder):
    gaps = [["rained", "ate"], ["piano", "umbrella"]]
    cloze = Problem(
        passage=[{"text": "It [1] all day, so I took a(n) [2] to work."}],
        questions=[{"type": "gap", "options": each, "blanks": [{"label": str(n)}]} for n, each in enumerate(gaps, 1)],
    )
    assert values("gap-likelihood", cloze) == [1, 2]
    pair = problem("gap", "She is ( A ) tall ( B ) her sister. [1]", ["A: so, B: than", "A: as, B: as"])
    assert values("gap-likelihood", pair) == [2]


def test_words_are_put_in_order_and_events_are_left_to_the_other_method(decoder):
    words = problem("order", "___ [1] ___ [2] ___?", ["you", "live", "where", "now", "do"], ["1", "2"])
    found = answers("word-order", words)
    assert list(map(value_of, found)) == [5, 2] and found[0]["how"]["values"]["sentence"] == "Where do you live now?"
    assert answers("word-order", problem("order", "[1] → [2]", ["a", "b"], ["1", "2"]))[0]["note"] == OTHER_FORM


def test_the_unneeded_sentence_is_found_where_options_only_number_them(decoder):
    text = (
        "Making tea is easy. ①<u>First, boil some water.</u> ②<u>My uncle repairs old trucks.</u> "
        "③<u>Then pour the water over the tea leaves.</u> Wait three minutes before you drink it."
    )
    assert values("unneeded-sentence", problem("unneeded", text, ["①", "②", "③"])) == [2]


def test_events_are_ordered_with_the_sentence_that_tells_each(small, ranker):
    events = ["Soup was cooked.", "Seeds were bought.", "Rabbits ate the leaves."]
    asked = problem("order", "[1] → [2] → [3]", events, ["1", "2", "3"], STORY)
    found = answers("event-order", asked, **small)
    assert list(map(value_of, found)) == [2, 3, 1] and "Rabbits ate the first leaves." in quoted(asked, found[1])


def test_typed_words_come_from_the_passage_and_keep_to_the_limit(small, decoder):
    asked = problem("words", "- Mika cooked [1] for her class.", passage=STORY, max_words=1)
    [answer] = answers("passage-words", asked, **small)
    assert (answer["text"], answer["choice"], quoted(asked, answer)[-1]) == ("soup", None, "soup")


def test_a_verdict_follows_the_options_words_and_not_their_order(small):
    forwards, backwards = (
        answers("asked-verdict", problem("truth", "Mika cooked soup.", options, passage=STORY), **small)[0]
        for options in (["True", "False", "Not given"], ["NOT GIVEN", "No", "Yes"])
    )
    assert forwards["scores"] == backwards["scores"][::-1] and forwards["choice"] == 1
    assert verdicts_of(["True", "Perhaps"]) == verdicts_of(["True", "Yes"]) == []


def test_a_statement_is_matched_with_its_paragraph_or_its_person(small_encoder, ranker):
    blanks = [{"label": "1", "text": "damage done by animals"}, {"label": "2", "text": "a price"}]
    parts = problem("match", "Which paragraph?", ["A", "B", "C"], blanks, STORY)
    assert values("closest-part", parts, model=small_encoder) == values("ranked-part", parts) == [2, 1]
    talk = ["Dr Sato studies sleep. She thinks that naps help memory.", "Dr Lee says that sugar harms teeth."]
    people = problem("match", "Who?", ["Dr Lee", "Dr Sato"], [{"label": "1", "text": "Naps aid recall."}], talk)
    assert values("closest-part", people, model=small_encoder) == [2]


def test_a_blank_is_asked_with_its_line_and_what_stands_above_it():
    notes = (
        "Complete the notes below.\n\n**Owls**\n\n- Food\n  - mice and [1]\n\n| Part | Use |\n|-|-|\n| [2] | flying |"
    )
    asked = problem("words", notes, blanks=["1", "2"])
    assert [stem_of(asked, box) for box in asked.boxes] == [
        Stem("mice and ___", "Owls: Food:"),
        Stem("Part: ___; Use: flying", "Owls:"),
    ]
    assert with_rows_as_sentences(asked, "| | Fee |\n|-|-|\n| Child | $2 |") == "Child; Fee: $2."


def test_a_plain_question_is_put_exactly_as_seq2seq_puts_it(small):
    plain = next(split(p)[0] for p in parse_exam(exam_data(), "test").problems if split(p)[0].types == ["reading"])
    [ours], [theirs] = answers("lettered", plain, **small), answers("seq2seq", plain, model=small["model"])
    assert ours == theirs


def test_a_named_paragraph_is_read_alone_and_a_marked_not_turns_the_scores_round(small):
    asked = problem("reading", "In paragraph C, what did Mika cook? [1]", ["rice", "soup"], passage=STORY)
    [named] = answers("lettered", asked, **small)
    assert "August" in named["input"] and "March" not in named["input"] and "[1]" not in named["input"]
    negated = problem("reading", "What did Mika <u>not</u> cook?", ["rice", "soup"], passage=STORY)
    assert [named["choice"], *values("lettered", negated, **small)] == [2, 1]


def test_the_confidence_in_any_order_is_that_of_being_among_the_keys():
    assert inclusion_chances(np.log([1, 2, 3]), 2) == pytest.approx([5 / 11, 8 / 11, 9 / 11])


def test_modern_with_small_models_answers_every_blank_of_every_type_and_says_how(small, decoder, ranker):
    swaps = {"google/flan-t5-base": small["model"], "intfloat/e5-small-v2": small["finder"]}
    members = [
        {**member.model_dump(), "parameters": {k: swaps.get(v, v) for k, v in member.config.values.items()}}
        for member in PRESETS["modern"].members
    ]
    problems = [split(each)[0] for each in parse_exam(whole_exam_data(), "test").problems]
    found = [a for each in solve(configure("combination", {"members": members}), problems) for a in each.answers]
    assert [a["label"] for a in found if value_of(a) is None or "how" not in a or not 0 < a["confidence"] <= 1] == []
    assert set(PRESETS["modern"].types) == set(PRESETS["champion"].types) == set(ALL_TYPES)


def test_the_situation_is_read_and_the_notes_to_be_completed_are_not(small):
    notes = [*STORY, "## Your notes", "- Seeds were dear.\n- She cooked [1]."]
    asked = problem("reading", "Choose the best option for [1].", ["rice", "soup"], passage=notes)
    [answer] = answers("lettered", asked.model_copy(update={"instructions": "You are Mika's friend."}), **small)
    read, _, question = answer["input"].partition("Question:")
    assert "You are Mika's friend." in read and "August" in read and "dear" not in read
    assert "She cooked _." in question and answer["choice"] == 2


def test_a_long_passage_is_read_by_its_closest_sentences(small):
    filler = [f"Bus number {n} leaves the station at the usual hour, and stops at the old bridge." for n in range(70)]
    asked = problem("reading", "What did Mika cook?", ["rice", "soup"], passage=[*filler[:50], *STORY, *filler[50:]])
    [answer] = answers("lettered", asked, **small)
    assert len(answer["input"].split()) < 300 and answer["choice"] == 2
    assert "In August, she cooked soup for her class." in quoted(asked, answer)


@pytest.mark.parametrize(
    ("options", "restated"),
    [
        (["A and B", "B→A"], ("rice and hot soup", "hot soup→rice")),
        (["A and B", "A and C"], ("A and B", "A and C")),
        (["A cake", "B"], ("A cake", "B")),
    ],
)
def test_options_that_only_name_listed_items_get_their_words(options, restated):
    asked = problem("reading", "What was served?\nA: rice\nB: hot soup.", options, passage=STORY)
    choice = choice_of(asked, asked.boxes[0])
    assert choice.options == restated and ("hot soup" in choice.stem.text) == (list(restated) == options)


def test_an_option_in_other_words_outscores_one_that_copies_the_passage():
    asked = problem("reading", "What happened?", ["Rabbits bought soup.", "Animals damaged leaves."], passage=STORY)
    [answer] = answers("paraphrase", asked)
    assert answer["scores"] == pytest.approx([0, 2 / 3], abs=1e-3)
    assert answers("paraphrase", problem("reading", "Why?", ["a", "b"]))[0]["choice"] is None


def test_options_are_checked_one_by_one_and_each_has_its_own_evidence(small_encoder, classifier):
    given = {"model": classifier, "finder": small_encoder}
    options = ["Mika cooked rice.", "Rabbits ate some leaves.", "The seeds were free.", "Mika bought seeds."]
    several = problem("several", "Which of the following are true?", options, ["1", "2"], STORY)
    found = {a["choice"]: quoted(several, a)[0] for a in answers("supported-option", several, **given)}
    assert found == {2: "Rabbits ate the first leaves.", 4: "In March, Mika bought tomato seeds at the market."}
    negated = problem("reading", "Mika did <u>not</u> [1].", ["buy seeds", "sell her soup"], passage=STORY)
    assert values("supported-option", negated, **given) == [2]
    truth = problem("truth", "Nobody liked the soup.", ["True", "False", "Not given"], passage=STORY)
    assert values("inference", truth, **given) == [2]


def test_a_classifier_for_something_else_is_refused(small_encoder, ranker):
    with pytest.raises(SolverError, match="does not have the labels"):
        answers("supported-option", problem("reading", "Why?", ["a", "b"]), model=ranker, finder=small_encoder)


def test_each_kind_of_model_gives_signs_of_life_within_one_problem(small, decoder, classifier):
    def beats(solver, kind, count, **given):
        questions = [
            {"type": kind, "text": f"Mika bought [{n}].", "options": ["seeds", "soup"], "blanks": [{"label": str(n)}]}
            for n in range(1, count + 1)
        ]
        heard = []
        with heartbeat.listening(lambda: heard.append(solver)):
            answers(solver, Problem(passage=STORY, questions=questions), **given)
        return len(heard)

    assert beats("lettered", "reading", 3, **small) == 3
    assert beats("seq2seq", "reading", 3, model=small["model"], precision="float32") == 3
    assert beats("gap-likelihood", "gap", 1, model=decoder) == 1
    assert beats("encoder", "reading", 3, model=small["finder"]) >= 3
    assert beats("supported-option", "reading", 3, model=classifier, finder=small["finder"]) >= 6
