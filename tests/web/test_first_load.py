"""The first page is small, and comes from one host."""


def test_the_first_load_is_under_150_kb_and_all_our_own(server, visit):
    ann = visit(server).go()
    ann.sees("Have a code?")
    loads = ann.page.evaluate(
        """['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type))
        .map((entry) => [entry.name, entry.transferSize])"""
    )
    total = sum(size for _, size in loads)
    print(f"first load: {total} bytes in {len(loads)} requests")
    assert all(name.startswith(server.http_url) for name, _ in loads)
    assert 20_000 < total < 150_000
