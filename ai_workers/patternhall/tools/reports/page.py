"""The frame of a report's page, which needs no other file, no script and no network."""

from html import escape
from importlib.resources import files


def whole_page(title: str, body: str, own_style: str = "") -> str:
    """Wrap HTML in a styled page. `title` is plain text."""
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(title)}</title>
<style>{style}{own_style}</style>
{body}
</html>
"""
