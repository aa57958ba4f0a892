"""The site shows the host's words, at the host's address."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from patternhall.tools.harness.launcher import free_port
from patternhall.tools.harness.private_server import PrivateServer
from tests.deploy.proxies import caddy, nginx
from tests.integration.server import command
from tests.web.account.steps import clear_storage, named
from tests.web.visitor import MARKUP, PHONE


def test_the_hosts_words_are_text_and_reach_the_banned_and_the_misdirected(visit, tmp_path):
    (tmp_path / "about.txt").write_text(f"First {MARKUP}\n\nSecond")
    flags = ["--workers", "0", "--site-about", str(tmp_path / "about.txt")]
    for setting in ("name", "welcome", "contact"):
        flags += [f"--site-{setting}", f"{setting} {MARKUP}"]
    port = free_port()
    flags += ["--port", str(port), "--allowed-origins", f"http://127.0.0.1:{port}"]
    with PrivateServer(tmp_path / "server", flags) as server:
        ann = visit(server, **PHONE).go()
        ann.sees(f"welcome {MARKUP}", "main")
        ann.sees(f"contact {MARKUP}", ".site-footer")
        expect(ann.page).to_have_title(f"name {MARKUP}")
        ann.until(lambda: ann.token)

        assert command("admin", "--data", server.data, "ban", "127.0.0.1")[0] == 0
        ann.sees(f"contact {MARKUP}", ".trouble")
        assert ann.page.evaluate("document.documentElement.scrollWidth") <= 360
        about = ann.find(".trouble").get_by_role("link", name="About")
        expect(about).to_be_in_viewport(ratio=1)
        about.click()
        ann.sees(f"First {MARKUP}", "main")
        ann.sees("A finished game is kept without a time limit", "main")

        ann.page.goto(named(server))
        ann.sees(f"must add that to allowed_origins, which has {server.http_url}", ".trouble")
        ann.page.close()
        ann.forgive_outage()


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_the_site_works_under_a_path_as_the_manual_sets_it_up(server, visit, dial, proxy, tmp_path):
    plan = {"title": "Club", "game": "pattern-king", "format": "swiss"}
    code = dial(server).ok("create_tournament", **plan)["tournament"]
    with proxy(tmp_path, server, under_a_path=True) as site:
        root = f"https://localhost:{site.port}/games"
        ann = visit(server, ignore_https_errors=True)
        ann.page.goto(f"{root}#/play/duel")
        link = ann.find(".invitation .selectable").inner_text()
        assert link == f"{root}/r/{ann.room}"
        room, token = ann.room, ann.token
        clear_storage(ann)
        (cookie,) = ann.context.cookies()
        assert (cookie["path"], cookie["secure"]) == ("/games/account", True)
        ann.page.goto(link)
        ann.sees(link, ".invitation")
        assert (ann.page.url, ann.token) == (f"{root}/#/room/{room}", token)
        app = ann.context.new_cdp_session(ann.page).send("Page.getAppManifest")
        assert (app["errors"], app["manifest"]["startUrl"]) == ([], f"{root}/")
        ann.page.goto(f"{root}/#/display/{code}")
        ann.find(".qr").wait_for()
        ann.sees(f"{root.removeprefix('https://')}/t/{code}", "figcaption")
        ann.page.close()


def test_the_hosts_announcement_is_text_with_links(server, visit):
    ann = visit(server).go("me")
    ann.sees("Daily streak")
    admin = [sys.executable, "-m", "patternhall.cli", "admin", "--data", server.data]
    subprocess.run([*admin, "announce", MARKUP], check=True, capture_output=True)
    ann.sees(f"From the host: {MARKUP}", ".banners")
    links = ["https://a.example/x_(y)?z=1", "www.b.example", "club@c.example"]
    text = "See {}, (or {}). Write to {}. Not javascript:alert(1)".format(*links)
    subprocess.run([*admin, "announce", text], check=True, capture_output=True)
    ann.sees(text, ".banners")
    targets = [link.get_attribute("href") for link in ann.find(".banners a").all()]
    assert targets == [links[0], f"https://{links[1]}", f"mailto:{links[2]}"]
    ann.button("Dismiss the announcement").click()
    expect(ann.find(".banner")).to_have_count(0)
