from tests.support.services import postgres, redis  # noqa: F401
