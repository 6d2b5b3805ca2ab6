"""Plain text and Markdown, as pasted or typed."""

import re
from collections.abc import Iterator
from typing import Any

from todai_site.examfile.files import File
from todai_site.examfile.formats import Report
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.messages import placed
from todai_site.examfile.typed.page import read_page


def recognises(file: File) -> bool:
    return True


def text_of(file: File) -> str:
    return file.text


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    yield read_page(file.text, file, report)
    if re.search(r"!\[[^\[\]]{0,200}\]\(", file.text):
        report(placed(file.name, _("its pictures cannot be imported")))
