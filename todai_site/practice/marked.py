"""One problem, marked: a person's values beside the key and a robot's, question by question. All of it is a spoiler."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Literal, NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext
from pydantic_core import to_json

from solvers.problems import Box, Question, Value
from solvers.question_types import Rule
from solvers.scores import Answer, Span, value_of, values_of
from solvers.text import sentences
from todai_site.examfile.grading import Marks, Values, accepts, comparable, count_words, grade, right_values
from todai_site.examfile.keys import BlankKey, Key, QuestionKey
from todai_site.examfile.option_names import option_name
from todai_site.exams import markup
from todai_site.exams.layout import blank_id, repeats_name, typesetter
from todai_site.exams.models import Problem
from todai_site.exams.templatetags.paper import circled
from todai_site.practice.games import mark_robot
from todai_site.practice.heat_map import HeatMap, heat_map
from todai_site.practice.tallies import Tally
from todai_site.robots.explanations import OwnWords, own_words, what_it_did

MIN_PEOPLE = 5  # with fewer, a share would give away what one of them chose
Status = Literal["right", "wrong", "empty", "unmarked"]


class Line(NamedTuple):
    """An option, or words: typed ones, or those of an option that an edit has removed."""

    value: int | str
    name: str  # of an option
    html: str  # safe for an option; typed words are left to the template to escape
    key: bool
    yours: bool
    robots: bool


@dataclass(frozen=True, eq=False)
class MarkedBlank:
    of: "MarkedProblem"
    question: QuestionKey
    key: BlankKey
    box: Box

    @property
    def anchor(self) -> str:
        return blank_id(self.of.problem.pk, self.box)

    @property
    def value(self) -> Value:
        return (self.of.values or {}).get(self.key.label)

    @property
    def right(self) -> bool | None:
        return self.of.marks.right.get(self.key.label) if self.of.marks else None

    @cached_property
    def status(self) -> Status:
        if self.right is None:
            return "unmarked"
        return "right" if self.right else "empty" if self.value is None else "wrong"

    @property
    def folded(self) -> bool:
        return self.status == "right"

    @property
    def robot(self) -> Answer | None:
        answers = self.of.robot_answers
        return answers[self.box.position] if answers else None

    @property
    def robot_value(self) -> Value:
        return value_of(self.robot) if self.robot else None

    @property
    def robot_right(self) -> bool | None:
        return self.of.robot_marks.right.get(self.key.label) if self.of.robot_marks else None

    @property
    def robot_note(self) -> str:
        return gettext(note) if self.robot and (note := self.robot.get("note")) else ""

    @property
    def what_the_robot_did(self) -> str:
        return what_it_did(self.robot) if self.robot else ""

    @cached_property
    def robots_own_words(self) -> OwnWords | None:
        return own_words(self.robot) if self.robot else None

    @property
    def robots_letters(self) -> str:
        """A chat model is given the options by letter, whatever the paper calls them."""
        numbers = range(1, len(self.box.options) + 1) if self.box.question.numbering != "A" else ()
        return ", ".join(f"{option_name(number, 'A')}\u00a0=\u00a0{self.name(number)}" for number in numbers)

    @property
    def fingerprint(self) -> str:
        return f"{self.of.fingerprint} {self.box.position} {self.status} {self.robot_right} {self.value!r}"

    def name(self, value: Value) -> str:
        """As it stands in a sentence."""
        if not isinstance(value, int):
            return f"“{value}”" if value else ""
        numbering = self.box.question.numbering
        return circled(value) if numbering == "1" else option_name(value, numbering)

    @property
    def robot_name(self) -> str:
        return self.name(self.robot_value)

    @property
    def key_names(self) -> str:
        return " / ".join(map(self.name, self.key.accepted))

    @property
    def text(self) -> SafeString:
        return self.of.typesetter.html(self.box.blank.text)

    @property
    def question_text(self) -> SafeString:
        return self.of.typesetter.html(self.box.question.text)

    @property
    def paragraph_name(self) -> str:
        number = self.box.blank.paragraph
        return (markup.part_names(self.of.problem.content)[number - 1] or f"({number})") if number else ""

    @property
    def sentence(self) -> str:
        """For a blank that only stands in the passage, the sentence that holds it."""
        content, box = self.of.problem.content, self.box
        if box.blank.text or f"[{box.label}]" in box.question.text:
            return ""
        if (part := content.part_holding(box.label)) is None:
            return ""
        held = next(line for line in content.parts[part].splitlines() if f"[{box.label}]" in line)
        return next((each.text for each in sentences(0, held) if f"[{box.label}]" in each.text), held)

    @cached_property
    def right_values(self) -> list[int | str]:
        return right_values(self.question, self.key)

    def line(self, value: int | str) -> Line:
        keyed = comparable(value) in map(comparable, self.right_values)
        yours, robots = (comparable(value) == comparable(other) for other in (self.value, self.robot_value))
        if isinstance(value, str):
            return Line(value, "", value, keyed, yours, robots)
        text, numbering = self.box.options[value - 1], self.box.question.numbering
        html = "" if repeats_name(text, value, numbering) else self.of.typesetter.html(text)
        return Line(value, option_name(value, numbering), html, keyed, yours, robots)

    @property
    def lines(self) -> list[Line]:
        """All the options that are this blank's alone. Otherwise the key, and what either side gave."""
        alone = self.box.blank.options or len(self.question.blanks) == 1
        listed = range(1, len(self.box.options) + 1) if alone else ()
        distinct: dict[Value, int | str] = {}
        for value in filter(None, [*listed, *self.right_values, self.value, self.robot_value]):
            distinct.setdefault(comparable(value), value)
        return list(map(self.line, distinct.values()))

    @property
    def given_twice(self) -> bool:
        return self.status == "wrong" and self.key.rule == Rule.ANY_ORDER and self.value in self.right_values

    def too_long(self, value: Value) -> bool:
        limit = self.box.question.max_words
        return isinstance(value, str) and limit is not None and count_words(value) > limit

    @property
    def over_the_limit(self) -> bool:
        return self.too_long(self.value)

    @property
    def explanation(self) -> tuple[str, str] | None:
        """Its language and text: the reader's language if there is one in it."""
        texts = {"en": self.key.explanation, "ja": self.key.explanation_ja}
        return next(((code, text) for code in (get_language() or "en", *texts) if (text := texts.get(code))), None)

    @cached_property
    def evidence_span(self) -> Span | None:
        return markup.locate(self.of.problem.content, self.key.evidence)

    @property
    def evidence(self) -> str:
        """As the passage has it, so without Markdown's marks."""
        if not self.evidence_span:
            return self.key.evidence or ""
        part, start, end, _ = self.evidence_span
        return self.of.problem.content.parts[part - 1][start:end]

    @cached_property
    def shares(self) -> list[tuple[str, int]]:
        """Per cent of people for each option. What others typed is for staff, so typed words have the share right."""
        tally = self.of.tally.get(self.key.label)
        if not tally or (people := tally.total()) < MIN_PEOPLE:
            return []
        if self.key.options:
            counts = [(self.name(number), tally[number]) for number in range(1, self.key.options + 1) if tally[number]]
        else:
            right = sum(count for typed, count in tally.items() if accepts(self.key, typed))
            counts = [(gettext("Right"), right)] if self.key.accepted else []
        return [(name, round(100 * count / people)) for name, count in counts]

    @property
    def shares_html(self) -> str:
        """Made here for speed, since it can change with each submission."""
        if not self.shares:
            return ""
        title = gettext("First answers of %(people)s people:") % {"people": self.of.tally[self.key.label].total()}
        bars = (f'<span style="--share:{share}%">{name} {share}%</span>' for name, share in self.shares)
        return mark_safe(f'<p class="shares">{title} {" ".join(bars)}</p>')  # no user's text is in it


@dataclass(frozen=True, eq=False)
class MarkedQuestion:
    of: "MarkedProblem"
    key: QuestionKey
    blanks: list[MarkedBlank]

    @property
    def content(self) -> Question:
        return self.blanks[0].box.question

    @cached_property
    def shown(self) -> list[MarkedBlank]:
        """Those that are not folded away: the missed ones, or all if none was missed."""
        return [blank for blank in self.blanks if not blank.folded] or self.blanks

    @property
    def rest(self) -> list[MarkedBlank]:
        return [blank for blank in self.blanks if blank not in self.shown]

    @property
    def folded(self) -> bool:
        return self.shown[0].folded

    @property
    def fingerprint(self) -> str:
        return f"{self.of.fingerprint} {[(blank.box.position, blank.status) for blank in self.blanks]}"

    @property
    def fingerprint_with_answers(self) -> str:
        """With the person's values and everyone's counts as well."""
        counts = tuple(tuple(self.of.tally.get(blank.key.label, {}).items()) for blank in self.blanks)
        return f"{self.fingerprint} {[(blank.value, blank.robot_right) for blank in self.blanks]} {hash(counts)}"

    @property
    def opening(self) -> str:
        """What it is known by while it is folded."""
        content, first = self.of.problem.content, self.blanks[0]
        return content.plain(self.content.text or first.box.blank.text) or first.sentence

    @cached_property
    def shared_options(self) -> list[tuple[str, SafeString]]:
        options = self.content.options if len(self.key.blanks) > 1 else ()
        numbering = self.content.numbering
        return [(option_name(n, numbering), self.of.typesetter.html(text)) for n, text in enumerate(options, 1)]

    @property
    def in_any_order(self) -> bool:
        return sum(blank.key.rule == Rule.ANY_ORDER for blank in self.blanks) > 1

    @cached_property
    def marks(self) -> Marks | None:
        return None if self.of.values is None else grade(Key(questions=[self.key]), self.of.values, asked_only=True)

    @property
    def all_or_nothing_cost_points(self) -> bool:
        marks = self.marks
        return self.key.scoring == "all" and marks is not None and marks.correct > 0 and marks.points < marks.possible


@dataclass(frozen=True, eq=False)
class MarkedProblem:
    problem: Problem
    values: Values | None = None  # None where the answers were revealed and not attempted
    robot_answers: Sequence[Answer] | None = None
    tally: Tally = field(default_factory=dict)

    @property
    def anchor(self) -> str:
        return f"p{self.problem.pk}"

    @cached_property
    def marks(self) -> Marks | None:
        return None if self.values is None else grade(self.problem.key, self.values, asked_only=True)

    @cached_property
    def robot_values(self) -> Values | None:
        """For the blanks that the person was asked."""
        if self.robot_answers is None:
            return None
        values = values_of(self.robot_answers)
        return values if self.values is None else {label: values.get(label) for label in self.values}

    @cached_property
    def robot_marks(self) -> Marks | None:
        return None if self.robot_values is None else mark_robot(self.problem, self.robot_values, self.robot_values)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that the page shows of it to everyone alike. Cached parts of the page are keyed by it."""
        problem = self.problem
        identity = [get_language(), problem.pk, problem.exam_id, problem.code, problem.digest]
        return blake2b(to_json([identity, problem.key_data, self.robot_answers]), digest_size=16).hexdigest()

    @cached_property
    def typesetter(self) -> markup.Typesetter:
        return typesetter(self.problem.content, self.problem.pk, self.problem.pictures_address)

    @cached_property
    def questions(self) -> list[MarkedQuestion]:
        """With just the blanks that the person was asked: an edit can leave theirs in two versions."""
        boxes, questions = iter(self.problem.content.boxes), []
        for question in self.problem.key.questions:
            blanks = [MarkedBlank(self, question, key, next(boxes)) for key in question.blanks]
            if asked := [blank for blank in blanks if self.values is None or blank.key.label in self.values]:
                questions.append(MarkedQuestion(self, question, asked))
        return questions

    @property
    def partly_asked(self) -> bool:
        return len(self.blanks) < len(self.problem.key.blanks)

    @cached_property
    def blanks(self) -> list[MarkedBlank]:
        return [blank for question in self.questions for blank in question.blanks]

    @cached_property
    def shown(self) -> list[MarkedQuestion]:
        """Those that are not folded away: the ones with a missed blank, or all if none was missed."""
        return [question for question in self.questions if not question.folded] or self.questions

    @property
    def rest(self) -> list[MarkedQuestion]:
        return [question for question in self.questions if question not in self.shown]

    @property
    def folded(self) -> bool:
        return self.shown[0].folded

    @property
    def robot_saw_no_pictures(self) -> bool:
        answers = self.robot_answers or []
        return bool(answers and self.problem.content.picture_paths) and not any(a.get("pictures") for a in answers)

    @cached_property
    def heat_map(self) -> HeatMap | None:
        return heat_map(self.problem.content, self.problem.key, self.robot_answers) if self.robot_answers else None
