from django.apps import AppConfig
from django.utils.translation import gettext

from todai_site.examfile.messages import translate_with


class ExamsConfig(AppConfig):
    name = "todai_site.exams"

    def ready(self) -> None:
        translate_with(gettext)
