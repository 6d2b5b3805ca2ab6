from django.apps import AppConfig


class PracticeConfig(AppConfig):
    name = "todai_site.practice"

    def ready(self) -> None:
        from todai_site.exams.views import OPENED_EXAMS
        from todai_site.jobs.kinds import CHORES, RUSHES
        from todai_site.practice.bell import is_ringing
        from todai_site.practice.models import Attempt
        from todai_site.practice.sitting import close_overdue

        CHORES[close_overdue] = 0
        RUSHES.append(is_ringing)
        OPENED_EXAMS.append(lambda user: Attempt.objects.assigned_to(user).values("exam"))
