"""The xlsx side of `tables`. openpyxl is slow to import, so it is loaded on use."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from todai_site.examfile.files import damaged, open_office_file
from todai_site.examfile.limits import TABLE_COLUMNS
from todai_site.examfile.messages import fault
from todai_site.examfile.messages import gettext as _

CHARACTERS_A_CELL = 32_767  # Excel's own limit


class Spoilt(str):
    """A cell whose text the spreadsheet turned into a date, a time or an error."""


def read_sheets(data: bytes, name: str) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name, where there are several, and its rows as text."""
    from openpyxl import load_workbook

    stream = open_office_file(data, name)
    try:
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise damaged(name) from None
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        yield _("sheet %(name)s") % {"name": sheet.title} if len(sheets) > 1 else "", _rows(sheet, name)


def _rows(sheet: Any, name: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        for row in sheet.iter_rows():
            beyond = (cell for cell in row[TABLE_COLUMNS:] if cell.value is not None)  # one shows that it is too wide
            yield [_shown(cell) for cell in (*row[:TABLE_COLUMNS], *islice(beyond, 1))]
    except Exception:
        raise damaged(name) from None


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type in ("d", "e"):
        return Spoilt(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n").strip()
    return Spoilt(value) if "?/" in cell.number_format else _shown_number(value, cell.number_format)


def _shown_number(value: float, style: str) -> str:
    """Excel keeps a typed "50%", "$5.00" or "007" as a number and a style."""
    style = style.split(";")[0]
    currency = re.search(r"[$¥£€]", re.sub(r"\[\$(.*?)(-\w+)?\]", r"\1", style))
    decimals = len(found[1]) if (found := re.search(r"\.(0+)", style)) else 0
    if "%" in style:
        return f"{value:.{decimals}%}"
    if currency:
        return f"{currency[0]}{value:,.{decimals}f}"
    if re.fullmatch("00+", style) and isinstance(value, int):
        return f"{value:0{len(style)}}"
    return f"{value:.15g}"


def write_sheet(header: Sequence[str], rows: Iterable[Sequence[str | int | float | None]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.active
    wrapped = Alignment(wrap_text=True, vertical="top")
    widths = dict.fromkeys(range(1, len(header) + 1), 8)
    for number, row in enumerate([header, *rows], 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            cell.alignment = wrapped
            if isinstance(value, str):
                if len(value) > CHARACTERS_A_CELL:
                    cause = _("a text is longer than the %(limit)s characters that a cell holds")
                    raise fault(_("row %(number)s") % {"number": number}, cause % {"limit": CHARACTERS_A_CELL})
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
                cell.data_type, cell.number_format = "s", "@"
                widths[column] = min(60, max(widths.get(column, 0), len(value) + 2))
            else:
                cell.value = value
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        dimensions = sheet.column_dimensions[cell.column_letter]
        dimensions.width, dimensions.number_format = widths.get(cell.column, 8), "@"
    sheet.freeze_panes = "A2"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
