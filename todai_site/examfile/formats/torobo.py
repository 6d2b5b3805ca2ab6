"""The Todai Robot Project's XML, with its answer table. Real files break their DTD, so nothing is validated."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from todai_site.examfile.files import File, decode
from todai_site.examfile.formats import Report
from todai_site.examfile.messages import NotAnExam, fault, line_place, placed
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.validation import Located

DEEPEST = 100  # levels of elements
_BREAK = "\0"
_BLOCKS = {"br", "paragraph", "row", "lText", "data", "caption"}


def recognises(file: File) -> bool:
    return _parse(file.data, file.name, file.encoding).tag in ("exam", "answerTable")


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    root = _parse(file.data, file.name, file.encoding)
    if root.tag == "answerTable":
        if not any(file.path in _answer_tables(file, path.stem) for path in file.neighbours):
            cause = _("an answer table is read with its exam. Name them NAME.xml and NAME-answers.xml, and import both")
            raise NotAnExam(placed(file.name, cause))
        return
    paper = _Paper(file, _answers(file), report)
    paper.walk(root, [])
    yield {
        "id": file.path.stem,
        "title": _line(root.find("title")) or file.path.stem,
        "source": ", ".join(filter(None, map(root.get, ("source", "subject", "year")))),
        "problems": list(paper.problems.values()),
    }


def _parse(data: bytes, name: str, encoding: str) -> Element:
    try:
        root: Element = ElementTree.fromstring(decode(data, name, encoding).lstrip())
    except DefusedXmlException:
        raise fault(name, _("XML that declares entities is not read")) from None
    except ParseError as error:
        cause = _("this is not well-formed XML (%(detail)s)") % {"detail": str(error).partition(":")[0]}
        raise fault(name, line_place(error.position[0]), cause) from None
    level = [root]
    for _depth in range(DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise fault(name, _("its elements nest deeper than the limit of %(limit)s") % {"limit": DEEPEST})
    return root


def _answer_tables(file: File, stem: str) -> list[Any]:
    names = re.compile(rf"{re.escape(stem)}[-_. ]?(?:ans(?:wers?)?(?:[-_]?table)?|key)\.xml", re.IGNORECASE)
    return [path for path in file.neighbours if path.parent == file.path.parent and names.fullmatch(path.name)]


def _answers(file: File) -> dict[str, Element]:
    """The table's rows, by answer column."""
    rows: dict[str, Element] = {}
    for path in _answer_tables(file, file.path.stem):
        for row in _parse(file.neighbours[path], path.name, file.encoding).iter("data"):
            column = _cell(row, "anscolumn_ID")
            if _cell(rows.setdefault(column, row), "answer") != _cell(row, "answer"):
                raise fault(path.name, _("the key gives two different answers for %(label)s") % {"label": column})
    return rows


def _cell(row: Element, tag: str) -> str:
    return unicodedata.normalize("NFKC", row.findtext(tag) or "").strip()


def _flat(element: Element, without: str = "") -> str:
    """Printed numbers stay, since questions point at them. A gap becomes `(5) ___`."""
    pieces = [element.text or ""]
    for child in element:
        inner = "" if child.tag == without else _flat(child)
        if child.tag in _BLOCKS:
            inner = f"{_BREAK}{inner}{_BREAK}"
        elif child.tag == "blank":
            inner = f" {inner.strip()} ___ "
        elif child.tag == "ansColumn":
            inner = " ___ "
        elif child.tag in ("label", "cell", "ref"):
            inner = f" {inner} " if child.tag != "ref" else f" {inner}"
        pieces += [inner, child.tail or ""]
    return "".join(pieces)


def _tidy(text: str) -> str:
    return re.sub(r" (?=[.,;?](?: |$))", "", " ".join(text.split()))


def _line(element: Element | None, without: str = "") -> str:
    return "" if element is None else _tidy(_flat(element, without).replace(_BREAK, " "))


def _paragraphs(data: Element) -> list[str]:
    parts = [part for part in map(_tidy, _flat(data).split(_BREAK)) if part]
    if len(parts) > 1 and parts[0] == _line(data.find("label")):
        return [f"{parts[0]} {parts[1]}", *parts[2:]]
    return parts


@dataclass
class _Paper:
    file: File
    answers: dict[str, Element]
    report: Report
    problems: dict[tuple[Element, ...], dict[str, Any]] = field(default_factory=dict)  # by their passages

    def walk(self, parent: Element, inherited: list[Element]) -> None:
        """A question asks about the `data` above it: that since the last question, and that of outer questions."""
        own: list[Element] = []
        asked = False
        for child in parent:
            if child.tag == "data":
                own, asked = [child] if asked else [*own, child], False
                if child.find(".//img") is not None:
                    self.skip(child, _("a picture in this passage cannot be shown"))
            elif child.tag == "question":
                asked = True
                if child.get("minimal") == "yes":
                    self.add(child, [*inherited, *own])
                else:
                    self.walk(child, [*inherited, *own])

    def skip(self, element: Element, cause: str) -> None:
        self.report(placed(self.file.name, f"{element.tag} {element.get('id', '')}".strip(), cause))

    def add(self, question: Element, passage: list[Element]) -> None:
        own = question.findall("data")
        if not any(map(_paragraphs, passage)):
            passage, own = own, []
        if obstacle := self.obstacle(question, passage):
            self.skip(question, obstacle)
            return
        choices = question.findall(".//choice")
        row = self.answers.get(question.get("anscol", "").strip(), Element("data"))
        numbers = [unicodedata.normalize("NFKC", choice.get("ansnum", "")).strip() for choice in choices]
        answer, place = _cell(row, "answer"), f"question {question.get('id', '')}".strip()
        if answer and answer not in numbers:
            if len(re.findall(r"\d+", answer)) > 1:
                self.skip(question, _("it has several right answers"))
                return
            raise fault(self.file.name, place, _("the answer “%(answer)s” is none of its options") % {"answer": answer})
        paragraphs = [paragraph for data in passage for paragraph in _paragraphs(data)]
        problem = {"type": "reading", "id": str(len(self.problems) + 1), "paragraphs": paragraphs, "questions": []}
        column = unicodedata.normalize("NFKC", _line(question.find(".//ansColumn")))
        self.problems.setdefault(tuple(passage), problem)["questions"].append(
            Located(
                place,
                label=column or question.get("anscol"),
                text=" ".join(filter(None, map(_line, [*question.findall("instruction"), *own]))) or f"[{column}]",
                options=[_line(choice, without="cNum") for choice in choices],
                answer=numbers.index(answer) + 1 if answer else None,
                points=_cell(row, "score") or None,
            )
        )

    def obstacle(self, question: Element, passage: list[Element]) -> str:
        if len(re.findall(r"[^\s,]+", question.get("anscol", ""))) > 1 or len(question.findall(".//choices")) > 1:
            return _("it has several answer columns")
        if question.find(".//img") is not None:
            return _("it needs a picture")
        if len(question.findall(".//choice")) < 2:
            return _("it has no options to choose from")
        return "" if any(map(_paragraphs, passage)) else _("it has no passage")
