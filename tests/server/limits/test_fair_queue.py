from random import Random

from patternhall.server.limits.fair_queue import FairQueue
from patternhall.server.limits.payers import KEPT_SECONDS, Payer, Payers
from tests.support.fakes import FakeClock


def serve(queue, cost=lambda item: 1):
    item = queue.take()
    queue.served(item[0], cost(item))
    return item


def fill(queue, address, player, count, **how):
    for number in range(count):
        queue.add((address, player, number), Payer(address, player), **how)


def test_an_address_gets_one_share_however_many_players_it_has():
    queue = FairQueue(FakeClock())
    for player in range(50):
        fill(queue, "crowd", str(player), 2)
    fill(queue, "alone", "ada", 10)
    served = [serve(queue) for _ in range(20)]
    assert [address for address, *_ in served] == ["crowd", "alone"] * 10
    assert len({player for _, player, _ in served}) == 11


def test_shares_are_of_cost_and_a_newcomer_is_next_but_has_saved_nothing():
    queue = FairQueue(FakeClock())
    fill(queue, "dear", "a", 100)
    fill(queue, "cheap", "b", 100)
    served = [serve(queue, lambda item: 10 if item[0] == "dear" else 1)[0] for _ in range(55)]
    assert served.count("dear") == 5
    fill(queue, "late", "c", 100)
    served = [serve(queue)[0] for _ in range(9)]
    assert served[0] == "late"
    assert served.count("late") <= 4


def test_an_address_gets_nothing_more_until_it_is_served():
    queue = FairQueue(FakeClock())
    fill(queue, "one", "a", 1)
    queue.take()
    fill(queue, "one", "b", 1)
    assert not queue.ready
    queue.served("one", 1)
    assert queue.take() == ("one", "b", 0)


def test_every_item_comes_out_once_unless_discarded_and_nothing_is_left():
    rng, queue, waiting = Random(1), FairQueue(FakeClock()), []
    for number in range(3000):
        if rng.random() < 0.5 or not waiting:
            payer = Payer(rng.choice("abc"), rng.choice("wxyz"))
            waiting.append((*payer, number))
            queue.add(waiting[-1], payer, (rng.random(),), urgent=rng.random() < 0.2)
        elif rng.random() < 0.3:
            queue.discard(waiting.pop(rng.randrange(len(waiting))))
        else:
            waiting.remove(serve(queue))
        assert list(queue) == waiting
        assert queue.ready == bool(waiting)
        assert queue.addresses == len({item[0] for item in waiting})


def test_an_address_is_forgotten_after_an_hour():
    clock = FakeClock()
    payers = Payers(clock)
    payers.note("192.0.2.1", "ada")
    assert payers.of("ada").address == "192.0.2.1"
    clock.advance(KEPT_SECONDS + 1)
    payers.note("192.0.2.2", "bob")
    assert payers.of("ada").address == "ada"
