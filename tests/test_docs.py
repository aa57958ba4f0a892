import re
from pathlib import Path

import pytest

from patternhall.cli import COMMANDS

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
BESIDE_THE_CODE = [
    page
    for folder in ("ai_workers", "benchmarks", "deploy", "protocol", "server", "tests")
    for page in sorted((ROOT / folder).rglob("README.md"))
    if "node_modules" not in page.parts
]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_shows_the_example_bot_as_it_is():
    assert (ROOT / "examples" / "quickstart.py").read_text() in README.read_text()


def test_the_readme_lists_every_page_and_command():
    text = README.read_text()
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in text] == []
    assert [command for command in COMMANDS if f"| `{command}` |" not in text] == []


@pytest.mark.parametrize(
    "page", [README, *PAGES, *BESIDE_THE_CODE], ids=lambda page: str(page.relative_to(ROOT))
)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
