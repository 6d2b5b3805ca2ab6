"""Django's sessions in the database, read in plain SQL, since every save of every student reads one."""

from django.contrib.sessions.backends import db
from django.utils import timezone

from todai_site import plain_sql


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        live = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
        rows = plain_sql.rows(live, self.session_key, timezone.now())
        return self.decode(rows[0][0]) if rows else super().load()  # which also forgets the key
