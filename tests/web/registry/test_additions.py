"""The shell names no game, and a game or a feature is its own files and one line."""

import re
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

WEB = Path(files("patternhall.server") / "web")
GAME_FOLDERS = re.findall(r'import "\./([\w-]+)/', (WEB / "games.js").read_text())

THIRD_GAME = """
import { addGame } from "./registry/catalogue.js";
addGame({
  id: "dots", name: "Dots", pitch: "Join them.", matchMode: "boxes",
  modes: { boxes: { name: "Boxes", about: "Close a box", seats: 2 } },
  drawArt: () => null, drawHelp: () => "Draw a line.", openView: () => null,
  firstGame: { label: "Try Dots", href: "#/play/boxes" },
});
"""
FEATURE = """
import { addScreen } from "./registry/routes.js";
import { addSection, addToShell } from "./registry/sections.js";
import { card } from "./ui/controls.js";
import { addStylesheet } from "./ui/stylesheets.js";
import { listen } from "./wire/connection.js";
let pushes = 0;
addStylesheet(import.meta.resolve("./club.css"));
addScreen("club", (_signal, name) => ({ title: () => "Club", draw: () => `Club ${name}` }));
addSection("home", 5, () => () => card("Clubs"));
addSection("profile", 15, () => () => card("Your clubs"));
addToShell("footer", () => `${pushes} pushes`);
listen("lobby", () => pushes++);
"""


def serve_file(visitor, name, body):
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    visitor.page.route(
        f"**/static/*/{name}", lambda route: route.fulfill(body=body, content_type=kind)
    )


def add_line(visitor, listing, name, body):
    serve_file(visitor, name, body)
    serve_file(visitor, listing, (WEB / listing).read_text() + f'import "./{name}";')


def test_the_shell_names_no_game():
    names = [f"{folder}/" for folder in GAME_FOLDERS]
    for folder in GAME_FOLDERS:
        entry = (WEB / folder / "index.js").read_text()
        names += re.findall(r'^  (?:id|name): "(.+)",$', entry, re.MULTILINE)
        names += [f'"{mode}"' for mode in re.findall(r'^    "?([\w-]+)"?: \{', entry, re.MULTILINE)]
    assert {"pattern-king/", "Pattern King", "hidden-patterns", '"high-score"'} <= set(names)
    shell = [
        file
        for file in WEB.rglob("*.*")
        if file.suffix not in (".png", ".md")
        if file.parent.name not in GAME_FOLDERS and file.name not in ("games.js", "protocol.d.ts")
    ]
    found = {(f.parent.name, name) for f in shell for name in names if name in f.read_text()}
    assert found <= {("tournaments", '"race"')}  # There it is the name of a format.


def test_a_third_game_is_one_line(server, visit):
    ann = visit(server)
    add_line(ann, "games.js", "dots.js", THIRD_GAME)
    ann.go().sees("Close a box", ".game-card.dots")
    ann.go("help/dots").sees("Draw a line.")
    ann.go("me").sees("Dots", ".stats")
    ann.go("create/dots")
    expect(ann.page.get_by_label("Dots")).to_be_checked()


def test_a_feature_is_one_line(server, visit, dial):
    ann = visit(server)
    serve_file(ann, "club.css", ".site-footer { color: rgb(1, 2, 3) }")
    add_line(ann, "features.js", "club.js", FEATURE)
    ann.go().sees("Have a code?")
    expect(ann.find("main h2").first).to_have_text("Clubs")
    expect(ann.find(".site-footer")).to_have_css("color", "rgb(1, 2, 3)")
    expect(ann.find("main .busy")).to_have_count(0)
    dial(server).create(public=True)
    expect(ann.find(".site-footer")).to_contain_text(re.compile(r"[1-9]\d* pushes"))
    ann.go("me").sees("Your clubs")
    ann.go("club/north").sees("Club north")


@pytest.mark.parametrize("file", ["screens/room.js", "hidden-patterns/board.css"])
def test_a_file_lost_in_an_outage_comes_unasked_before_a_game_starts(server, visit, file):
    ann = visit(server)
    ann.page.route(f"**/{file}", lambda route: route.abort())
    with ann.page.expect_event("requestfailed"):
        ann.go()
    ann.page.route(f"{server.http_url}/", lambda route: route.abort())
    ann.go("play/daily").sees("This page did not load")
    assert "create" not in [message["type"] for message in ann.sent]
    ann.page.unroute_all()
    ann.square("H10").wait_for()
    ann.errors.clear()
