"""A person's choices beside the key and a robot's. All of it is a spoiler."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from django.db.models import Count
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from solvers import scores
from solvers.text import sentences
from todai_site.examfile.grading import Marks, Totals, grade, total
from todai_site.examfile.keys import BlankKey
from todai_site.exams.markup import locate
from todai_site.exams.models import Problem
from todai_site.practice.heat_map import Row, heat_map
from todai_site.practice.models import Answer
from todai_site.practice.paper import by_passage
from todai_site.runs.models import Prediction

MIN_PEOPLE = 5  # with fewer, a share would give away what one of them chose
GROUPS = {  # by whether the person and the robot were right
    (True, True): _("Both right"),
    (True, False): _("Only you"),
    (False, True): _("Only the robot"),
    (False, False): _("Neither"),
}
Choices = dict[str, int | None]  # by label
Outcome = Literal["won", "drew", "lost"]


def outcome(person: Totals, robot: Totals) -> Outcome:
    return "drew" if person.points == robot.points else "won" if person.points > robot.points else "lost"


class Option(NamedTuple):
    number: int
    text: str
    key: bool
    yours: bool
    robots: bool
    share: int | None  # per cent of people


@dataclass(frozen=True)
class BlankReview:
    of: "ProblemReview"
    position: int

    @cached_property
    def key(self) -> BlankKey:
        return self.of.problem.key.blanks[self.position]

    @property
    def anchor(self) -> str:
        return f"p{self.of.problem.pk}-blank-{self.position + 1}"

    @property
    def paragraph(self) -> int | None:
        content = self.of.problem.content
        return content.blanks[self.position].paragraph if content.type == "title" else None

    @property
    def question(self) -> str:
        """For a blank in a discussion, the sentence that holds it."""
        content = self.of.problem.content
        if content.type != "opinion":
            return content.questions[self.position].text if content.type == "reading" else ""
        turn = content.parts[content.turn_of(self.key.label)]
        return next((each.text for each in sentences(0, turn) if f"[{self.key.label}]" in each.text), turn)

    @property
    def choice(self) -> int | None:
        return (self.of.choices or {}).get(self.key.label)

    @property
    def robot(self) -> scores.Answer | None:
        return self.of.prediction.answers[self.position] if self.of.prediction else None

    @property
    def right(self) -> bool | None:
        return self.of.marks.right.get(self.key.label) if self.of.marks else None

    @property
    def robot_right(self) -> bool | None:
        return self.of.robot_marks.right.get(self.key.label) if self.of.robot_marks else None

    @property
    def group(self) -> object:
        return None if self.right is None or self.robot_right is None else GROUPS[self.right, self.robot_right]

    @cached_property
    def people(self) -> int:
        """How many have answered, once there are enough to show shares."""
        count = self.of.tallies[self.key.label].total()
        return count if count >= MIN_PEOPLE else 0

    @property
    def options(self) -> list[Option]:
        """Of a title problem's long list, only the headings that someone chose."""
        content, tally = self.of.problem.content, self.of.tallies[self.key.label]
        robots = self.robot["choice"] if self.robot else None
        options = [
            Option(
                number,
                text,
                key=number == self.key.answer,
                yours=number == self.choice,
                robots=number == robots,
                share=round(100 * tally[number] / self.people) if self.people else None,
            )
            for number, text in enumerate(content.options_of(self.position), 1)
        ]
        return [o for o in options if content.type != "title" or o.key or o.yours or o.robots or o.share]

    @property
    def explanation(self) -> tuple[str, str] | None:
        """Its language and text: the reader's language if there is one in it."""
        texts = {"en": self.key.explanation, "ja": self.key.explanation_ja}
        return next(((code, text) for code in (get_language() or "en", *texts) if (text := texts.get(code))), None)

    @property
    def evidence_part(self) -> int | None:
        span = locate(self.of.problem.content, self.key.evidence)
        return span[0] if span else None


@dataclass(frozen=True)
class ProblemReview:
    problem: Problem
    choices: Choices | None  # None where the answers were revealed and not attempted
    prediction: Prediction | None
    tallies: Mapping[str, Counter[int]]  # people's first choices, by label

    @cached_property
    def marks(self) -> Marks | None:
        return None if self.choices is None else grade(self.problem.key, self.choices)

    @cached_property
    def robot_marks(self) -> Marks | None:
        return grade(self.problem.key, self.prediction.choices) if self.prediction else None

    @cached_property
    def blanks(self) -> list[BlankReview]:
        return [BlankReview(self, position) for position in range(len(self.problem.key.blanks))]

    @property
    def all_or_nothing_cost_points(self) -> bool:
        marks = self.marks
        return self.problem.key.scoring == "all" and bool(marks and marks.correct and marks.points < marks.possible)

    @cached_property
    def heat_map(self) -> list[Row]:
        content = self.problem.content
        if content.type != "title" or not self.prediction:
            return []
        return heat_map(content, self.problem.key, self.prediction.answers)


class Section(NamedTuple):
    """One passage, and the problems on it."""

    problems: list[ProblemReview]
    spans: list[scores.Span]
    quotations: list[str]


class Review:
    def __init__(
        self, problems: Sequence[Problem], predictions: Mapping[int, Prediction], answers: Iterable[Answer] = ()
    ) -> None:
        choices: dict[int, Choices] = defaultdict(dict)
        for answer in answers:
            choices[answer.problem_id][answer.label] = answer.choice
        tallies = _tallies(problems)
        self.problems = {
            p.pk: ProblemReview(p, choices.get(p.pk), predictions.get(p.pk), tallies[p.pk]) for p in problems
        }
        reviews = self.problems.values()
        self.blanks = [blank for review in reviews for blank in review.blanks]
        self.labels_repeat = len({blank.key.label for blank in self.blanks}) < len(self.blanks)
        self.keyed = any(blank.key.answer for blank in self.blanks)
        self.yours = total(review.marks for review in reviews if review.marks) if choices else None
        answered = all(review.prediction for review in reviews)
        self.robots = total(review.robot_marks for review in reviews if review.robot_marks) if answered else None
        self.outcome = outcome(self.yours, self.robots) if self.keyed and self.yours and self.robots else None

    @property
    def groups(self) -> list[tuple[object, list[BlankReview]]]:
        return [(name, [blank for blank in self.blanks if blank.group is name]) for name in GROUPS.values()]

    @property
    def sections(self) -> list[Section]:
        sections = []
        for problems in by_passage(review.problem for review in self.problems.values()):
            reviews = [self.problems[problem.pk] for problem in problems]
            blanks = [blank for review in reviews for blank in review.blanks]
            spans = [span for blank in blanks if blank.robot for span in blank.robot["evidence"]]
            sections.append(Section(reviews, spans, [blank.key.evidence for blank in blanks if blank.key.evidence]))
        return sections


def _tallies(problems: Sequence[Problem]) -> dict[int, dict[str, Counter[int]]]:
    tallies: dict[int, dict[str, Counter[int]]] = {problem.pk: defaultdict(Counter) for problem in problems}
    answered = Answer.objects.first_tries().filter(problem__in=problems).exclude(choice=None)
    for problem, label, choice, count in answered.values_list("problem", "label", "choice").annotate(Count("pk")):
        tallies[problem][label][choice] = count
    return tallies
