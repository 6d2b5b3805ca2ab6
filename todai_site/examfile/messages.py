"""Errors for people to read. This package has no Django, so the site lends it a translator."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    return _translate(message)


class ExamError(Exception):
    """Bad input. The message names the file, the place and the cause."""
