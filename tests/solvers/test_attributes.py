import gzip
import json

import pytest

from solvers.scores import SolverError
from solvers.title.attribute_training import Examples, train_attributes
from solvers.title.attributes import Classifier, names_attribute, place
from solvers.wikipedia import Article, articles
from tests.solvers.problems import answers, quoted, titles

PAST = "The game was invented in the early 19th century, and its first club was founded in 1857 after the war."
RULES = "Each player usually has a ball and can use a net. The field is large."


def classifier(trigger, weights, bias=-1):
    return Classifier(triggers=[trigger], weights=weights, bias=bias, cost=1, examples=0, cross_validation=0)


def placed(paragraphs, options, matrix=None, **classifiers):
    matrix = matrix or [[0.0] * len(options) for _ in paragraphs]
    return {blank: each["option"] for blank, each in place(titles(paragraphs, options), matrix, classifiers).items()}


def test_triggers_match_whole_words_and_their_plurals():
    assert names_attribute("Two Histories", ["history"]) and names_attribute("Side effects", ["effect"])
    assert not names_attribute("Effective prehistory", ["effect", "history"])


def test_the_shipped_classifier_places_a_history_heading_and_says_on_which_words():
    problem = titles([RULES, PAST], ["History of the game", "How to play"])
    rules, past = answers("title-svm", problem)
    assert (rules["choice"], past["choice"], past["placed_by"]["attribute"]) == (2, 1, "history")
    assert "founded" in past["placed_by"]["words"] and "founded" in quoted(problem, past)
    assert "placed_by" not in rules


def test_with_spare_headings_only_a_positive_decision_places_one():
    doubtful = classifier("history", {"old": 0.5})
    assert placed(["new", "old"], ["History", "Other"], history=doubtful) == {1: 0}
    assert placed(["new", "old"], ["History", "Other", "Spare"], history=doubtful) == {}


def test_of_two_headings_that_name_an_attribute_the_more_similar_is_placed():
    found = placed(
        ["new", "old"], ["History A", "History B"], [[0, 0], [0.1, 0.9]], past=classifier("history", {"old": 2})
    )
    assert found == {1: 1}


def test_the_surer_of_two_classifiers_gets_the_paragraph_and_the_other_its_next_best():
    history, benefit = classifier("history", {"a": 3, "c": 2}), classifier("benefit", {"a": 5})
    assert placed(["a", "b", "c"], ["History", "Benefits", "Other"], history=history, benefit=benefit) == {0: 1, 2: 0}


def test_negatives_are_as_many_other_sections_of_the_same_article_and_never_the_lead():
    examples = Examples()
    article = Article(
        title="T", section_titles=["Introduction", "History", "A", "B"], section_texts=["lead", "x", "y", "y"]
    )
    examples.add(7, article, ["history"])
    assert (examples.sections, examples.positive, examples.articles) == ([("x",), ("y",)], [True, False], [7, 7])


def test_a_new_attribute_needs_only_its_trigger_words(tmp_path):
    sections = {"Introduction": "lead", "Causes": "it happens because of rain", "Uses": "it is made of wood"}
    article = {"section_titles": list(sections), "section_texts": list(sections.values())}
    dump = tmp_path / "wiki.json.gz"
    dump.write_bytes(gzip.compress("\n".join(json.dumps({"title": str(n), **article}) for n in range(10)).encode()))
    made = train_attributes(articles(dump), "test-causes", {"causes": ["cause"]})["causes"]
    assert (made.examples, made.cross_validation) == (20, 1)
    problem = titles(["It is wood.", "Because of rain."], ["The cause", "Other"])
    assert answers("title-svm", problem, classifiers="test-causes", attributes="causes")[1]["placed_by"]["option"] == 0


def test_a_bad_line_of_a_dump_is_named(tmp_path):
    (dump := tmp_path / "wiki.jsonl").write_text('{"title": "A", "section_titles": [], "section_texts": []}\n[1]\n')
    with pytest.raises(SolverError, match=r"wiki\.jsonl, line 2"):
        list(articles(dump))
