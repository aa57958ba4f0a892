"""The first page is small, comes from one host in one round trip, and fetches a game ahead."""

LOADS = """['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type))
  .map((entry) => [entry.name, entry.transferSize])"""


def code_in(loads):
    return {name for name, _ in loads if name.endswith((".js", ".css"))}


def test_the_first_load_is_under_150_kb_all_our_own_and_named_by_the_page(server, visit):
    ann = visit(server)
    # With no answer from the server, nothing is fetched ahead.
    ann.page.route_web_socket("**/ws", lambda socket: None)
    ann.go().sees("Have a code?")
    loads = ann.page.evaluate(LOADS)
    total = sum(size for _, size in loads)
    print(f"first load: {total} bytes in {len(loads)} requests")
    assert all(name.startswith(server.http_url) for name, _ in loads)
    assert 20_000 < total < 150_000
    page = ann.page.request.get(server.http_url).text()
    paths = {name.removeprefix(f"{server.http_url}/") for name in code_in(loads)}
    assert {path for path in paths if path not in page} == set()


def test_the_home_page_goes_on_to_fetch_all_that_a_game_needs(server, visit):
    player = visit(server).go("play/practice")
    player.sees("Target 1 of 3")
    needed = code_in(player.page.evaluate(LOADS))
    reader = visit(server).go()
    reader.until(lambda: needed <= code_in(reader.page.evaluate(LOADS)))
