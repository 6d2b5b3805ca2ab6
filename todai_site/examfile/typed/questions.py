"""Reading and opinion problems, from a passage and its questions."""

import re

from todai_site.examfile.messages import gettext as _
from todai_site.examfile.messages import line_place
from todai_site.examfile.typed import cues
from todai_site.examfile.typed.blanks import Blank, Options, Problem
from todai_site.examfile.typed.cues import BOX
from todai_site.examfile.typed.layout import Question
from todai_site.examfile.typed.lines import Line, Unclear, tidy
from todai_site.examfile.typed.markers import plain
from todai_site.examfile.typed.outline import is_turn
from todai_site.examfile.typed.passages import Passage
from todai_site.examfile.validation import Located

_NUMBERED_GAP = re.compile(
    rf"(?:{cues.GAP} ?)?[(\[]\s*_*(\d{{1,3}}|[A-Zア-オ])_*\s*[)\]](?: ?{cues.GAP})?"
    rf"|_+ ?(\d{{1,3}}) ?_+|(?<![\w,.])(\d{{1,3}})[.)]? ?{cues.GAP}|{cues.GAP}"
)
# A box copied from a PDF loses its frame.
_BARE_GAP = re.compile(r"(?<=\s\s)(\d{1,3})(?=\s\s|\s*[.?]|$)|(?<=\s)(\d{1,3})(?=\s[.?,]|[.?]?$)")


def _boxed(question: Question) -> str:
    text = " ".join(line.rest for line in question.stem)
    return re.sub(
        r"(?:(?<=\s\s)(?=\d+\s\s)|(?<=[?\s]\s)(?=\d+$)|(?<=\s)(?=\d\d\s+\.$))(\d{1,3})(?:\s+(?=\.))?", r"[\1]", text
    )


def stem_text(question: Question) -> str:
    text = tidy(_boxed(question))
    text = text[label.end() :] if (label := cues.QUESTION_LABEL.match(text)) else text
    text = re.sub(rf"^{BOX.pattern}$|(?<=[?。])\s*{BOX.pattern}\.?$", "", text)
    return BOX.sub("___", text)


def stem_names(question: Question) -> list[str]:
    """Its box on the answer sheet first, then its number."""
    boxes = BOX.findall(_boxed(question))
    marker = question.stem[0].marker if question.stem else None
    return [*map(plain, boxes[:1]), *([plain(marker.name)] if marker else [])]


def _blank(question: Question, label: str, **fields: str) -> Blank:
    options = Options.of(question.options.items, question.options.alphabet)
    located = Located(line_place(question.line), label=label, options=options.texts, **fields)
    if options.ticked:
        located["answer"] = options.ticked[0]
    return Blank(question.line, located, options, {label, *stem_names(question)})


def reading_problem(passage: Passage, questions: list[Question]) -> Problem:
    blanks = [
        _blank(question, next(iter(stem_names(question)), str(number)), text=stem_text(question))
        for number, question in enumerate(questions, 1)
    ]
    for at, blank in enumerate(blanks):
        if any(blank.fields["label"] == other.fields["label"] for other in blanks[max(0, at - 200) : at]):
            raise Unclear(blank.line, _("the label %(label)s is used twice") % {"label": blank.fields["label"]})
    paragraphs = passage.paragraphs()
    # Pages number paragraphs from 1, so other labels stay in the text if a question needs them.
    renumbered = any(plain(each.name) != str(number) for number, each in enumerate(paragraphs, 1) if each.name)
    cited = any(re.search(r"(?i:paragraph|section|text)s? \(?([A-Z]|\d+)\b", blank.fields["text"]) for blank in blanks)
    texts = [f"[{each.name}] {each.text}" if renumbered and cited and each.name else each.text for each in paragraphs]
    fields = Located(line_place(passage.line), type="reading", paragraphs=texts, questions=[b.fields for b in blanks])
    return Problem(fields, blanks)


class _Gap:
    def __init__(self, block: Line, found: re.Match[str]) -> None:
        self.block, self.span = block, found.span()
        self.name = next((plain(name) for name in found.groups() if name), "")
        self.sure = bool(re.search(r"\[\s*\d|_", found[0]))  # "(2)" may be a mere number


def _gaps(block: Line, names: set[str], over_options: bool) -> list[_Gap]:
    gaps = [_Gap(block, found) for found in _NUMBERED_GAP.finditer(block.text)]
    bare = [_Gap(block, found) for found in _BARE_GAP.finditer(block.text)]
    return gaps or [gap for gap in bare if gap.name in names or over_options]


def opinion_problem(passage: Passage, questions: list[Question]) -> tuple[Problem | None, list[Question]]:
    """Also returns the questions that fill no gap in the turns."""
    names = {name for question in questions for name in stem_names(question)}
    over_options = {_turn_above(passage, question) for question in questions if not question.stem}
    gaps = [gap for block in passage.blocks for gap in _gaps(block, names, block in over_options)]
    filled: dict[_Gap, Question] = {}
    others: list[Question] = []
    for question in questions:
        free = [gap for gap in gaps if gap not in filled]
        if gap := _gap_of(question, free, passage):
            filled[gap] = question
        elif stem_text(question):
            others.append(question)
        else:
            raise Unclear(question.line, _("no turn of the discussion has a blank, such as [32], for these options"))
    if not filled:
        return None, others
    if empty := next((gap for gap in gaps if gap.sure and gap not in filled), None):
        raise Unclear(empty.block.number, _("the blank in this turn has no options"))
    ordered = [gap for gap in gaps if gap in filled]
    labels = {gap: gap.name or next(iter(stem_names(filled[gap])), str(n)) for n, gap in enumerate(ordered, 1)}
    blanks = [_blank(filled[gap], labels[gap]) for gap in ordered]
    turns = _turns(passage, labels)
    return Problem(
        Located(line_place(passage.line), type="opinion", turns=turns, questions=[b.fields for b in blanks]), blanks
    ), others


def _turn_above(passage: Passage, question: Question) -> Line | None:
    return next((block for block in reversed(passage.blocks) if block.number <= question.line), None)


def _gap_of(question: Question, free: list[_Gap], passage: Passage) -> _Gap | None:
    text, names = stem_text(question), stem_names(question)
    text = re.sub(r"(?i)^(?:options|choices)(?: for)?(?: (?:blank|gap))? \(?(\w+)\)?:?$", r"blank \1", text)
    text = "" if text == "blank ___" else text
    cited = re.findall(r"(?i:blank|gap|空欄|空所)\s*[(\[]?\s*(\d+|[A-Zア-オ]\b)|^[(\[]\s*(\w)\s*[)\]]", text)
    names = [*(plain(one or other) for one, other in cited), *names]
    for name in names:
        if found := [gap for gap in free if gap.name == name]:
            mere_number = text and not cited and not any(gap.sure for gap in found) and not cues.is_instruction(text)
            return None if mere_number else max(found, key=lambda gap: gap.sure)
    if text and not cited and not cues.is_instruction(text):
        return None
    fitting = [gap for gap in free if not (names and gap.name)]
    above = [gap for gap in fitting if gap.block.number <= question.line]
    fitting = above or fitting
    return next((gap for gap in fitting if gap.sure), next(iter(fitting), None))


def _turns(passage: Passage, labels: dict[_Gap, str]) -> list[dict[str, str]]:
    turns: list[dict[str, str]] = []
    for block in passage.blocks:
        text = block.text
        for gap in reversed([gap for gap in labels if gap.block is block]):
            start, end = gap.span
            before, after = text[:start], re.sub(r"^\s+(?=[.?,!])", "", text[end:])
            text = f"{before}{' ' * before[-1:].isalnum()}[{labels[gap]}]{' ' * after[:1].isalnum()}{after}"
        speaker = cues.SPEAKER.match(text) if is_turn(block) else None
        if speaker:
            turns.append({"speaker": speaker["name"], "text": tidy(text[speaker.end() :])})
        elif turns:
            turns[-1]["text"] = tidy(f"{turns[-1]['text']} {text}")
        else:
            turns.append({"speaker": "", "text": tidy(text)})
    return turns
