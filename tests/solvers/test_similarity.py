import numpy as np
import pytest

from solvers.presets import PRESETS, paper_title
from solvers.questions import items
from solvers.text import words
from solvers.title.similarity import without_shared_words
from solvers.vectors.table import load_idf, load_vectors
from tests.solvers.problems import OPINION, READING, TITLE, answers, choices, quoted, titles

SENTENCES = ["Salmon swim up the river.", "The orchestra plays a symphony.", "The team scored a goal."]


def cosine(first, second, weighted=True):
    vectors, idf = load_vectors("wikipedia-100"), load_idf("wikipedia-idf")
    a, b = (
        sum(vectors.matrix[vectors.row(word)].astype(float) * (idf[word] if weighted else 1) for word in words(text))
        for text in (first, second)
    )
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("idf", [True, False])
@pytest.mark.parametrize(
    ("part", "used"),
    [("whole", [0, 1, 2]), ("first", [0]), ("last", [2]), ("first-and-last", [0, 2]), ("closest", [1])],
)
def test_a_score_is_the_cosine_with_that_part_of_the_paragraph(part, used, idf):
    problem = titles([" ".join(SENTENCES)], ["Classical music", "Taxes"])
    [answer] = answers("title-similarity", problem, part=part, idf=idf)
    expected = cosine(" ".join(SENTENCES[index] for index in used), "Classical music", idf)
    assert answer["scores"][0] == pytest.approx(expected, abs=1e-5)


def test_the_evidence_is_the_closest_sentence():
    problem = titles([" ".join(SENTENCES)], ["Classical music", "Taxes"])
    assert quoted(problem, answers("title-similarity", problem)[0]) == [SENTENCES[1]]


def test_words_of_two_headings_are_removed_unless_none_would_be_left():
    headings = [["Uses", "of", "salt"], ["History", "of", "Salt"], ["Salt"], ["Trade"]]
    assert without_shared_words(headings) == [["Uses"], ["History"], ["Salt"], ["Trade"]]


def test_shared_words_change_the_scores_only_when_removed():
    problem = titles([SENTENCES[0]], ["River fish", "River boats"])
    [removed], [kept] = (answers("title-similarity", problem, shared_words=value) for value in ("removed", "kept"))
    assert removed["scores"][0] == pytest.approx(cosine(SENTENCES[0], "fish"), abs=1e-5)
    assert kept["scores"][0] == pytest.approx(cosine(SENTENCES[0], "River fish"), abs=1e-5)


def test_texts_without_a_known_word_score_zero():
    assert answers("title-similarity", titles(["日本語 ???"], ["zzqqx", "---"]))[0]["scores"] == [0, 0]


def test_the_papers_grid_has_sixty_cells_and_three_variants_with_the_presets_among_them():
    grid = paper_title()
    assert len(set(grid)) == 63
    assert {PRESETS["title-similarity"], PRESETS["title-svm"]} < set(grid)


def test_w2v_picks_the_option_closest_to_a_sentence():
    assert choices("w2v", OPINION) == [2, 1]
    [answer] = answers("w2v", READING)
    assert (answer["choice"], quoted(READING, answer)) == (3, ["People catch fish from the bridge."])


def test_an_opinion_questions_passage_is_the_turns_since_the_previous_blank_or_all_so_far():
    assert [[number for number, _ in item.parts] for item in items(OPINION, "since-blank")] == [[1, 2], [4]]
    assert [[number for number, _ in item.parts] for item in items(OPINION, "all-turns")] == [[1, 2], [1, 2, 3, 4]]
    assert items(OPINION, "since-blank")[0].question == "So you want ___."


def test_random_depends_on_its_seed_alone():
    assert answers("random", TITLE) == answers("random", TITLE)
    assert len({tuple(choices("random", TITLE, seed=seed)) for seed in range(20)}) > 5
