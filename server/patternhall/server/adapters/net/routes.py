"""What the main port serves over HTTP. A new route is a file in `http/` and a line here."""

from collections.abc import Sequence

from patternhall.server.adapters.net.http import (
    calendars,
    confusables,
    cookie,
    health,
    pages,
    personal_data,
    previews,
    qr_codes,
    records,
    schema,
    standings,
)
from patternhall.server.adapters.net.http.exchange import Route
from patternhall.server.adapters.net.http.static_files import StaticFiles
from patternhall.server.app import App


def all_routes(app: App, about: Sequence[str]) -> list[Route]:
    context, static = app.context, StaticFiles()
    return [
        *static.routes(),
        *pages.routes(context.settings, about, static),
        *previews.routes(context, static),
        *cookie.routes(),
        *personal_data.routes(context),
        *health.routes(app.not_ready),
        *schema.routes(),
        *confusables.routes(),
        *records.routes(context),
        *standings.routes(context),
        *calendars.routes(context),
        *qr_codes.routes(context),
    ]
