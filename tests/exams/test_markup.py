import html
import re

from hypothesis import given
from hypothesis import strategies as st

from solvers.problems import Question, ReadingProblem
from todai_site.exams.markup import Gap, excerpts, mark_up

PLACES = st.integers(0, 40)


@given(
    st.text("ab <>&\"'{}", max_size=30),
    st.lists(st.tuples(PLACES, PLACES, st.floats(0, 1))),
    st.lists(st.tuples(PLACES, PLACES)),
)
def test_marking_up_changes_no_text(text, shaded, quoted):
    assert html.unescape(re.sub(r"</?(mark|u)\b[^>]*>", "", mark_up(text, shaded, quoted))) == text
    assert "<" not in re.sub(r"</?(mark|u)\b[^>]*>", "", mark_up(text, shaded, quoted))


def test_where_spans_overlap_the_greater_weight_wins():
    expected = '<mark style="--weight:0.20">a</mark><mark style="--weight:0.90">b</mark>c'
    assert mark_up("abc", [(1, 2, 0.9), (0, 2, 0.2)]) == expected


def test_a_span_does_not_split_a_blank():
    assert mark_up("So [32].", [(0, 5, 1)], gaps=[Gap("32", "q")]).count('<a class="gap" href="#q"><b>32</b>') == 1


def test_single_words_are_quoted_in_the_sentences_that_weigh_most():
    text = "Ants dig. Bees fly. Cats nap. Dogs run."
    content = ReadingProblem(paragraphs=(text,), questions=(Question(label="1", options=("a", "b")),))
    spans = [(1, 0, 4, 0.5), (1, 10, 14, 0.1), (1, 20, 24, 1.0), (1, 30, 34, 0.7)]
    quoted = [re.sub("<.*?>", "", excerpt.html) for excerpt in excerpts(content, spans)]
    assert quoted == ["Ants dig.", "Cats nap.", "Dogs run."]
