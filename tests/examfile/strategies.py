"""Any valid exam."""

from hypothesis import strategies as st

from todai_site.examfile.exam import parse_exam

AWKWARD = [
    "=1+1",
    "'=A1",
    "+81",
    "-5",
    "@me",
    '"a", b; c',
    "a\nb",
    "a\tb",
    "007",
    "1/2",
    "TRUE",
    "#N/A",
    "日本語",
    "2",
    "B",
]
_visible = st.characters(exclude_categories=["Cc", "Cs", "Cn"], exclude_characters="[")
texts = st.one_of(st.sampled_from(AWKWARD), st.text(_visible, min_size=1, max_size=20)).map(str.strip).filter(bool)
points = st.one_of(st.none(), st.integers(0, 2000).map(lambda quarters: quarters / 4))
notes = st.fixed_dictionaries({}, optional=dict.fromkeys(["explanation", "explanation_ja", "evidence"], texts))


def distinct(values, least, most):
    return st.lists(values, min_size=least, max_size=most, unique=True)


labels = texts.filter(lambda label: "]" not in label)


@st.composite
def questions(draw, **more):
    found = []
    for label in draw(distinct(labels, 1, 3)):
        options = draw(distinct(texts, 2, 6))
        answer = draw(st.none() | st.integers(1, len(options)))
        rest = {name: draw(strategy) for name, strategy in more.items()}
        found.append(
            {"label": label, "options": options, "answer": answer, "points": draw(points), **draw(notes), **rest}
        )
    return found


@st.composite
def title_problems(draw):
    names = draw(distinct(labels, 1, 3))
    options = draw(distinct(texts, max(2, len(names)), 5))
    paragraphs = draw(st.lists(texts, min_size=len(names), max_size=5))
    places = draw(st.permutations(range(1, len(paragraphs) + 1)))
    answers = draw(st.permutations(range(1, len(options) + 1)))
    return {
        "type": "title",
        "paragraphs": paragraphs,
        "options": options,
        "given": [{"paragraph": place, "title": draw(texts)} for place in places[len(names) :][:1]],
        "blanks": [
            {"label": label, "paragraph": place, "answer": answer, **draw(notes)}
            for label, place, answer in zip(names, places, answers, strict=False)
        ],
        "scoring": draw(st.sampled_from(["all", "each"])),
        "points": draw(points),
    }


@st.composite
def opinion_problems(draw):
    asked = draw(questions())
    turns = [{"speaker": draw(st.just("") | texts), "text": f"{draw(texts)} [{each['label']}]"} for each in asked]
    return {"type": "opinion", "turns": turns, "questions": asked}


reading_problems = st.fixed_dictionaries(
    {
        "type": st.just("reading"),
        "paragraphs": st.lists(texts, min_size=1, max_size=3),
        "questions": questions(text=texts),
    }
)


@st.composite
def exams(draw):
    kinds = st.one_of(title_problems(), opinion_problems(), reading_problems)
    problems = [{"id": code, **draw(kinds)} for code in draw(distinct(texts, 1, 3))]
    fields = {
        "id": draw(texts),
        "title": draw(texts),
        "source": draw(st.just("") | texts),
        "license": draw(st.just("") | texts),
    }
    return parse_exam({**fields, "problems": problems}, "drawn")
