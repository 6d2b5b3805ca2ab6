"""Wikipedia articles in the format of gensim's `segment_wiki`, streamed."""

import lzma
from collections.abc import Iterator
from pathlib import Path

import smart_open
from pydantic import BaseModel, ValidationError

from solvers.scores import SolverError


class Article(BaseModel):
    title: str
    section_titles: list[str]
    section_texts: list[str]


def articles(path: Path) -> Iterator[Article]:
    number = 0
    try:
        with smart_open.open(path, encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):  # noqa: B007 - names the line in the error below
                if line.strip():
                    yield Article.model_validate_json(line)
    except ValidationError:
        raise SolverError(
            f"{path}, line {number}: expected a JSON object with title, section_titles and section_texts."
        ) from None
    except (OSError, EOFError, UnicodeDecodeError, lzma.LZMAError) as error:
        raise SolverError(f"{path}: {error}") from error
