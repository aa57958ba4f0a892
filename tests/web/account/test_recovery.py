"""A recovery code signs a player in again."""

import json
from pathlib import Path

from playwright.sync_api import expect


def test_a_code_is_offered_once_there_is_something_to_lose_and_signs_in(server, visit, dial):
    wire = dial(server, name="Keeper")
    laptop, phone = visit(server).signed_in_as(wire).go(), visit(server).go("link")
    laptop.sees("Have a code?")
    expect(laptop.find("main .busy")).to_have_count(0)
    assert "account" not in [message["type"] for message in laptop.sent]
    wire.create("pattern-king", "high-score")
    laptop.page.reload()
    laptop.sees("Keep your saved game")
    laptop.button("Get a code").click()
    code = laptop.find(".invitation .code").inner_text()

    phone.page.get_by_label("Recovery code").fill(code.lower())
    phone.button("Sign in").click()
    phone.sees("Keeper", "h1")
    wire.ok("rename", name="Renamed")
    phone.sees("Renamed", ".masthead")
    with phone.page.expect_download() as download:
        phone.button("Download").click()
    data = json.loads(Path(download.value.path()).read_text())
    assert (data["player"][0]["name"], len(data["games"])) == ("Renamed", 1)


def test_the_box_for_a_code_takes_the_saved_file_and_explains_a_slip(server, visit, dial):
    ann = visit(server).signed_in_as(dial(server, name="Keeper")).go("me")
    ann.button("Get a code").click()
    with ann.page.expect_download() as download:
        ann.button("Save as a file").click()
    phone = visit(server).go("link")
    box = phone.page.get_by_label("Recovery code")
    box.fill("no code " * 50)
    box.press("Enter")
    phone.sees("Check it", ".notices")
    box.fill(Path(download.value.path()).read_text())
    box.press("Enter")
    phone.sees("Keeper", "h1")


def test_signing_in_reaches_the_browsers_other_tabs(server, visit, dial):
    ann = visit(server).rename("Stopgap")
    other_tab = ann.context.new_page()
    other_tab.goto(f"{server.http_url}/#/link/{dial(server, name='Keeper').ok('link')['link']}")
    other_tab.get_by_role("button", name="Sign in").click()
    expect(other_tab.locator("h1")).to_contain_text("Keeper")
    ann.sees("Keeper", "h1")
