"""RACE as the Hugging Face hub has it: a question a row, in Parquet or JSON Lines."""

import io
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from todai_site.examfile.files import File, damaged, parse_json, unpacks_too_large
from todai_site.examfile.formats import Report
from todai_site.examfile.formats.race import code_of, race_exam
from todai_site.examfile.limits import TABLE_ROWS
from todai_site.examfile.messages import fault, line_place
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.validation import parse_as


class Row(BaseModel):
    example_id: str
    article: str
    question: str
    options: list[str]
    answer: str | None = None


def recognises(file: File) -> bool:
    first = next(_rows(file), ("", None))[1]
    return isinstance(first, dict) and "article" in first


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    passages: dict[str, tuple[str, list[tuple[str, list[str], str]]]] = {}
    for place, fields in _rows(file):
        row = parse_as(Row, fields, file.name, place)
        article, questions = passages.setdefault(row.example_id, (row.article, []))
        if article != row.article:
            raise fault(file.name, place, _("an earlier row has another article for %(id)s") % {"id": row.example_id})
        questions.append((row.question, row.options, row.answer or ""))
    split = re.search(r"(?<![a-z])(train|validation|dev|test)(?![a-z])", file.path.stem.lower())
    prefix = f"{split[1].replace('validation', 'dev')}/" if split else ""
    for code, passage in sorted((prefix + code_of(name), passage) for name, passage in passages.items()):
        yield race_exam(code, *passage)


def _rows(file: File) -> Iterator[tuple[str, Any]]:
    if file.path.suffix.lower() == ".parquet":
        for number, fields in enumerate(parquet_rows(file, list(Row.model_fields)), 1):
            yield _("row %(number)s") % {"number": number}, fields
        return
    for number, line in enumerate(re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", file.text), 1):
        if line[0].strip():
            yield line_place(number), parse_json(line[0].rstrip(), file.name, number)


def parquet_rows(file: File, columns: list[str]) -> Iterator[dict[str, Any]]:
    import pyarrow
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(io.BytesIO(file.data))
        if table.metadata.num_rows > TABLE_ROWS:
            raise fault(file.name, _("the table has more than the limit of %(limit)s rows") % {"limit": TABLE_ROWS})
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if sum(group.total_byte_size for group in groups) > file.limits.unpacked:
            raise unpacks_too_large(file.name, file.limits.unpacked)
        size = 0  # a repeated value is stored once, so the sizes above may understate
        for batch in table.iter_batches(32, columns=[name for name in columns if name in table.schema_arrow.names]):
            if (size := size + batch.nbytes) > file.limits.unpacked:
                raise unpacks_too_large(file.name, file.limits.unpacked)
            yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError):
        raise damaged(file.name) from None
