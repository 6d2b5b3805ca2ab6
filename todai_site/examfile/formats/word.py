"""A Word file, read as the text that it shows: with Word's automatic numbers, and a table's rows as lines."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.table import Table
from docx.text.paragraph import Paragraph

from todai_site.examfile.files import File, damaged, open_office_file
from todai_site.examfile.formats import Report
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.messages import placed
from todai_site.examfile.typed.markers import KANA, ROMAN
from todai_site.examfile.typed.page import read_page

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_NUMERALS = {
    "lowerLetter": _LETTERS,
    "upperLetter": _LETTERS.upper(),
    "lowerRoman": ROMAN[1:],
    "upperRoman": [numeral.upper() for numeral in ROMAN[1:]],
    "decimalEnclosedCircle": [chr(ord("①") + at) for at in range(20)],
    "aiueo": KANA,
    "aiueoFullWidth": KANA,
}
_SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Not what a tracked change moved away, nor the second copy that Word keeps of a text box.
_SHOWN = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name()='Fallback'])]/*"


def recognises(file: File) -> bool:
    return True


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    text, has_pictures = _open(file)
    yield read_page(text, file, report)
    if has_pictures:
        report(placed(file.name, _("its pictures cannot be imported")))


def text_of(file: File) -> str:
    return _open(file)[0]


def _open(file: File) -> tuple[str, bool]:
    stream = open_office_file(file.data, file.name)
    try:
        document = docx.Document(stream)
        text = "\n".join(_lines(document.element.body, document, _Numbering(document)))
    except Exception:  # python-docx has no error type of its own for a damaged file
        raise damaged(file.name) from None
    return text, bool(document.element.xpath("//pic:pic"))


def _lines(parent: Any, document: Any, numbering: "_Numbering") -> Iterator[str]:
    for element in parent:
        if element.tag == qn("w:p"):
            paragraph = Paragraph(element, document)
            if text := _text(element).strip():
                is_title = (paragraph.style.name or "").startswith(("Title", "Heading")) if paragraph.style else False
                yield f"{'# ' * is_title}{numbering.next_for(paragraph)}{text}"
            else:
                yield numbering.next_for(paragraph).strip()
        elif element.tag == qn("w:tbl"):
            for row in Table(element, document)._tbl.tr_lst:
                cells = ["\n".join(_lines(cell, document, numbering)).strip() for cell in row.tc_lst]
                yield ("\n" if any("\n" in cell for cell in cells) else "\t").join(filter(None, cells))
        elif element.tag in (qn("w:sdt"), qn("w:sdtContent")):
            yield from _lines(element, document, numbering)


def _text(paragraph: Any) -> str:
    pieces, within = [], paragraph
    for node in paragraph.xpath(_SHOWN):
        if (own := next(node.iterancestors(qn("w:p")))) is not within:  # a text box's paragraphs
            pieces.append("\n")
            within = own
        piece = (node.text or "") if node.tag == qn("w:t") else _SIGNS.get(node.tag, "")
        run = node.getparent()
        if piece.strip().isdecimal() and run.xpath("w:rPr/w:bdr"):
            piece = f"[{piece.strip()}]"  # a boxed number is a blank
        elif len(piece) > 2 and piece.isspace() and run.xpath("w:rPr/w:u"):
            piece = " ____ "
        pieces.append(piece)
    return "".join(pieces)


class _Numbering:
    """Word stores a list's style, and counts its items only when it draws them."""

    def __init__(self, document: Any) -> None:
        has_lists = any(relation.reltype.endswith("/numbering") for relation in document.part.rels.values())
        self.definitions = document.part.numbering_part.element if has_lists else None
        self.counts: dict[int, dict[int, int]] = {}  # by abstract list and level
        self.started: set[tuple[int, int]] = set()

    def next_for(self, paragraph: Paragraph) -> str:
        owners = [paragraph._p, *([paragraph.style.element] if paragraph.style else [])]
        ids = [int(value) for owner in owners for value in owner.xpath("w:pPr/w:numPr/w:numId/@w:val")]
        levels = [int(value) for owner in owners for value in owner.xpath("w:pPr/w:numPr/w:ilvl/@w:val")]
        if not ids or self.definitions is None:
            return ""
        own, level = f"w:num[@w:numId={ids[0]}]", next(iter(levels), 0)
        if not (abstract := self.first(f"{own}/w:abstractNumId/@w:val")):
            return ""

        def setting(name: str, at: int) -> str:
            inherited = f"w:abstractNum[@w:abstractNumId={int(abstract)}]/w:lvl[@w:ilvl={at}]/w:{name}/@w:val"
            return self.first(f"{own}/w:lvlOverride[@w:ilvl={at}]/w:lvl/w:{name}/@w:val") or self.first(inherited)

        counts = self.counts[int(abstract)] = {
            k: v for k, v in self.counts.get(int(abstract), {}).items() if k <= level
        }
        restart = self.first(f"{own}/w:lvlOverride[@w:ilvl={level}]/w:startOverride/@w:val")
        if restart and (ids[0], level) not in self.started:
            counts[level] = int(restart)
        else:
            counts[level] = counts[level] + 1 if level in counts else int(setting("start", level) or 1)
        self.started.add((ids[0], level))
        if setting("numFmt", level) in ("bullet", "none"):
            return "- "
        marker = setting("lvlText", level)
        for at, count in counts.items():
            names = _NUMERALS.get(setting("numFmt", at), "")
            marker = marker.replace(f"%{at + 1}", names[count - 1] if 1 <= count <= len(names) else str(count))
        return f"{marker}\t"

    def first(self, path: str) -> str:
        return next(iter(self.definitions.xpath(path)), "") if self.definitions is not None else ""
