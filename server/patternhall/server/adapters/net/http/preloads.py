"""Lists the files that the web client needs to start, so that its page can ask for all at once.

A browser finds a module's imports only when the module has come, which costs a round trip for
each level of imports.
"""

import posixpath
import re
from html import escape

from patternhall.server.adapters.net.http.static_files import WEB

ENTRY = "main.js"
_IMPORT = re.compile(r'^(?:import|export) (?:[^";]* from )?"(\.[^"]+)";', re.MULTILINE)
_STYLESHEET = re.compile(r'^addStylesheet\(import\.meta\.resolve\("([^"]+)"\)\);', re.MULTILINE)


def first_load() -> list[str]:
    """List the entry point, all that it imports outright, and the stylesheets that those add."""
    paths = [ENTRY]
    for path in paths:
        if path.endswith(".js"):
            source = (WEB / path).read_text("utf-8")
            named = (*_IMPORT.findall(source), *_STYLESHEET.findall(source))
            found = (posixpath.normpath(f"{path}/../{name}") for name in named)
            paths += [each for each in dict.fromkeys(found) if each not in paths]
    return paths


def links(folder: str) -> str:
    """Write the tags that fetch the first load from this folder."""
    kinds = {"js": 'rel="modulepreload"', "css": 'rel="preload" as="style"'}
    return "".join(
        f'<link {kinds[path.rpartition(".")[2]]} href="{escape(f"{folder}/{path}")}">'
        for path in first_load()
    )
