"""Steps that this folder's tests share."""


def named(server):
    """Passkeys need a host name."""
    return server.http_url.replace("127.0.0.1", "localhost")


def clear_storage(visitor):
    visitor.until(visitor.context.cookies)
    visitor.page.evaluate("localStorage.clear()")
