"""Fixtures for a real PostgreSQL and a real Redis. A conftest imports those that it needs."""

import shutil

import pytest

from patternhall.tools.harness.private_services import (
    PrivatePostgres,
    PrivateRedis,
    postgres_programs,
)


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    pytest.importorskip("psycopg")
    if postgres_programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with PrivatePostgres(tmp_path_factory.mktemp("postgres"), durable=False) as running:
        yield running


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    pytest.importorskip("txredisapi")
    if shutil.which("redis-server") is None:
        pytest.skip("Redis is not installed")
    with PrivateRedis(tmp_path_factory.mktemp("redis")) as running:
        yield running
