"""Keeps secrets out of logs and stored error texts, which quote whatever a library put in its exception."""

import logging
import os
import re
from urllib.parse import unquote

from django.conf import settings

HIDDEN = "[hidden]"
SECRET_VARIABLES = ("TODAI_LLM_KEY", "HF_TOKEN", "PGPASSWORD")
URL_VARIABLES = ("DATABASE_URL", "REDIS_URL", "TODAI_LLM_URL", "HF_ENDPOINT")
SHORTEST = 6  # hiding every "key" or "1" would garble a text, and give the secret away besides
URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)([^/\s]+)(?=@)")
ACCOUNT_LINK = re.compile(r"(/account/(?:join|reset)/)[\w/-]+")


def _secrets() -> list[str]:
    passwords = [found[2] for name in URL_VARIABLES if (found := URL_PASSWORD.search(os.environ.get(name, "")))]
    plain = [settings.SECRET_KEY, *(os.environ.get(name, "").strip() for name in SECRET_VARIABLES)]
    return [secret for secret in (*plain, *passwords, *map(unquote, passwords)) if len(secret) >= SHORTEST]


def redact(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, HIDDEN)
    return ACCOUNT_LINK.sub(rf"\1{HIDDEN}", URL_PASSWORD.sub(rf"\1{HIDDEN}", text))


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))
