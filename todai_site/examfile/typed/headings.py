"""A title problem, from a passage and a list of headings."""

import re
from dataclasses import dataclass

from todai_site.examfile.messages import gettext as _
from todai_site.examfile.messages import line_place
from todai_site.examfile.typed import cues
from todai_site.examfile.typed.blanks import Blank, Options, Problem
from todai_site.examfile.typed.key_lines import Entry, Slot
from todai_site.examfile.typed.layout import TABLE_GAP, Headings
from todai_site.examfile.typed.lines import Line, Unclear, tidy
from todai_site.examfile.typed.lists import Run
from todai_site.examfile.typed.markers import NAME, plain
from todai_site.examfile.typed.passages import Passage
from todai_site.examfile.validation import Located

_NAME = rf"[(\[]?{NAME}[)\]]?"
_SPAN = rf"{_NAME}(?:{cues.DASH}{_NAME})?"
_LISTED = re.compile(
    rf"(?:(?i:paragraphs|sections|texts)|段落|第(?=\d+\s*[~〜\-]))[,\s]*\(?({_SPAN}(?:\s*(?:,\s*and|,|and|、|と)\s*{_SPAN}){{0,26}})"
)


@dataclass
class Clues:
    """What the page says near the headings about which paragraphs need one."""

    slots: list[Slot]
    tables: list[Run]
    instructions: list[Line]
    entries: list[Entry]


def title_problem(passage: Passage, headings: Headings, clues: Clues) -> Problem:
    paragraphs = passage.paragraphs()
    numbers = {plain(each.name): number for number, each in enumerate(paragraphs, 1) if each.name}
    options = Options.of(headings.options, headings.alphabet)
    slots, given = _table_rows(clues.tables)
    slots = [*clues.slots, *slots]
    examples: dict[str, int] = {}
    for slot in [*slots, *(slot for slot, _title in given)]:
        if plain(slot.paragraph) not in numbers:
            raise Unclear(slot.line, _("the passage has no paragraph %(name)s") % {"name": slot.paragraph})
        if slot.example:
            if not (heading := options.find(slot.example)):
                raise Unclear(
                    slot.line, _("the example's answer, %(value)s, is none of the headings") % {"value": slot.example}
                )
            examples[plain(slot.paragraph)] = heading
    titles = {plain(slot.paragraph): title for slot, title in given}
    titles |= {name: options.texts[heading - 1] for name, heading in examples.items()}
    open_names = [name for name in numbers if name not in titles]
    labels = _slot_labels([slot for slot in slots if not slot.example and plain(slot.paragraph) not in examples])
    labels = labels or dict.fromkeys(_asked(open_names, list(numbers), len(options.texts), clues), "")
    if not any(labels.values()):
        labels = _numbered(list(labels), headings, clues.instructions)
    if not any(labels.values()) and not any(map(str.isdecimal, numbers)):
        counted = [entry.label for entry in clues.entries if entry.label and options.named(entry.value)]
        if counted == [str(number) for number in range(1, len(labels) + 1)]:
            labels = dict(zip(labels, counted, strict=True))  # only the key numbers the blanks
    if len(labels) > len(options.texts):
        cause = _(
            "there are %(headings)s headings for %(paragraphs)s paragraphs. Say which paragraphs need one, "
            "in lines such as “1. Paragraph B”"
        )
        raise Unclear(headings.line, cause % {"headings": len(options.texts), "paragraphs": len(labels)})
    place = line_place(headings.line)
    blanks = [
        Blank(
            headings.line, Located(place, label=label or name, paragraph=numbers[name]), options, {label} - {""}, name
        )
        for name, label in labels.items()
    ]
    fields = Located(
        place,
        type="title",
        paragraphs=[paragraph.text for paragraph in paragraphs],
        options=options.texts,
        given=[{"paragraph": numbers[name], "title": titles[name]} for name in numbers if name in titles],
        blanks=[blank.fields for blank in blanks],
        # The Center Test, whose options are circled, gives points only for all the blanks together.
        scoring="all" if headings.alphabet == "circled" else "each",
    )
    return Problem(fields, blanks, examples)


def _table_rows(tables: list[Run]) -> tuple[list[Slot], list[tuple[Slot, str]]]:
    slots, given = [], []
    for table in tables:
        for item, marker in zip(table.items, table.markers, strict=True):
            if gap := TABLE_GAP.fullmatch(item.rest):
                slots.append(Slot(item.number, marker.name, gap[1] or gap[2]))
            else:
                given.append((Slot(item.number, marker.name), tidy(item.rest)))
    return slots, given


def _slot_labels(slots: list[Slot]) -> dict[str, str]:
    """By paragraph. Pages often list them twice."""
    labels: dict[str, str] = {}
    for slot in slots:
        name = plain(slot.paragraph)
        if slot.label and labels.get(name) not in (None, "", slot.label):
            values = {"name": slot.paragraph, "first": labels[name], "second": slot.label}
            raise Unclear(
                slot.line, _("paragraph %(name)s is both question %(first)s and question %(second)s") % values
            )
        labels[name] = slot.label or labels.get(name, "")
    return labels


def _asked(open_names: list[str], names: list[str], headings: int, clues: Clues) -> list[str]:
    """The paragraphs that the instructions list, or else those that the key can be said to mean, or else all."""
    said = [line for line in clues.instructions if cues.ABOUT_HEADINGS.search(line.text)]
    for line in said:
        for sentence in re.split(r"(?<=[a-zA-Z]\.)\s", line.text):
            if not re.search(r"\b(?:has|contains)\b", sentence) and (listed := _listed(sentence, names, line)):
                return [name for name in listed if name in open_names]
    keyed = [name for name in open_names if any(e.label and plain(e.label) == name for e in clues.entries)]
    if len(keyed) > 1 and len(open_names) > headings:
        return keyed
    every = any(cues.EVERY_PARAGRAPH.search(line.text) for line in said)
    return keyed if not every and len(keyed) > 1 and keyed in (names[1:], names[1:-1]) else open_names


def _listed(sentence: str, names: list[str], line: Line) -> list[str]:
    """`paragraphs B and D-F`"""
    found = _LISTED.search(sentence)
    listed: list[str] = []
    for span in re.split(r"\s*(?:,\s*and|,|and|、|と)\s*", found[1]) if found else []:
        ends = [plain(end.strip("()[]")) for end in re.split(cues.DASH, span)]
        if missing := [end for end in ends if end not in names]:
            if listed or (len(ends) == 1 or ends[0] not in names):
                break  # the sentence has gone on to the headings' own names
            raise Unclear(line.number, _("the passage has no paragraph %(name)s") % {"name": missing[0]})
        listed += names[names.index(ends[0]) : names.index(ends[-1]) + 1]
    return listed if len(listed) > 1 else []


def _numbered(names: list[str], headings: Headings, instructions: list[Line]) -> dict[str, str]:
    """Labels from the `Questions 14-19` over the headings."""
    ranges = [
        (line, range(int(found[1]), int(found[2]) + 1))
        for line in instructions
        if line.number <= headings.line
        for found in cues.RANGE.finditer(line.text)
    ]
    if not ranges:
        return dict.fromkeys(names, "")
    line, numbers = ranges[-1]
    if len(numbers) == len(names):
        return {name: str(number) for name, number in zip(names, numbers, strict=True)}
    if len(numbers) > len(names) + 2:
        return dict.fromkeys(names, "")  # it covers other tasks too
    cause = _(
        "this names %(questions)s questions, but %(paragraphs)s paragraphs were found that need a heading. "
        "Say which they are, in lines such as “1. Paragraph B”"
    )
    raise Unclear(line.number, cause % {"questions": len(numbers), "paragraphs": len(names)})
