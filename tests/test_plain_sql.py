from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from todai_site import plain_sql

pytestmark = pytest.mark.django_db
NAME = "o'%s; --"


def test_values_stay_values_and_moments_compare_as_the_orm_stores_them():
    now = timezone.localtime()
    user = User.objects.create(username=NAME, date_joined=now)
    joined = "SELECT * FROM auth_user WHERE username = %s AND date_joined > %s"
    (found,) = plain_sql.instances(User, joined, NAME, now - timedelta(seconds=1))
    assert (found.pk, found.date_joined) == (user.pk, now)
    assert plain_sql.instances(User, joined, NAME, now) == []


@pytest.mark.parametrize("length", [0, 1, plain_sql.MOST_PREPARED_VALUES + 1, 30_000])
def test_a_list_of_any_length_can_be_looked_for(length):
    first = User.objects.create(username=NAME).pk
    ids = range(first, first + length)
    found = plain_sql.rows(f"SELECT id FROM auth_user WHERE id IN ({plain_sql.places(ids)})", *ids)
    assert found == ([(first,)] if length else [])


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite's driver prepares every statement itself")
def test_only_these_statements_are_prepared_even_after_one_fails():
    with pytest.raises(DatabaseError), transaction.atomic():
        plain_sql.rows("SELECT nothing FROM auth_user WHERE id = %s", 1)
    for _ in range(10):
        plain_sql.rows("SELECT email FROM auth_user WHERE id = %s", 1)
        User.objects.filter(pk=1).exists()
    prepared = plain_sql.rows("SELECT statement FROM pg_prepared_statements WHERE statement LIKE %s", "%auth_user%")
    assert prepared == [("SELECT email FROM auth_user WHERE id = $1",)]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="the limit is that of PostgreSQL's protocol")
def test_more_values_than_a_prepared_statement_takes_are_sent_another_way():
    numbers = range(2**16)
    assert plain_sql.rows(f"SELECT 1 WHERE 7 IN ({plain_sql.places(numbers)})", *numbers) == [(1,)]
