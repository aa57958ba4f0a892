"""Finding each other: challenges and phrases, the `online` page, and being asked for a match."""

from functools import partial

from patternhall.engine.catalogue import MODES

_GAMES = [mode.facts.game for mode in MODES.values() if mode.facts.quick_match]


def challenges(sim):
    if not sim.has("challenges", 0.3):
        return
    rng = sim.rng
    for player in sim.players:
        answer_challenges(sim, player)
    watcher = rng.choice(sim.players)
    watcher.later(rng.uniform(0, 10), partial(watcher.ask, "online", follow=True))
    for number in range(rng.randint(1, 2)):
        one, other = rng.sample(sim.players, 2)
        one.later(rng.uniform(2, 15), partial(_challenge, sim, one, other, f"challenge {number}"))


def answer_challenges(sim, player):
    player.listeners.append(partial(_answer, sim, player, set()))
    player.later(sim.rng.uniform(0, 5), partial(player.ask, "allow_challenges", allow=True))


def being_asked(sim):
    """Has one player wait with `ask`, and perhaps take an offer, while another queues."""
    if not sim.has("being asked", 0.2):
        return
    rng = sim.rng
    (asker, rival), game = rng.sample(sim.players, 2), rng.choice(_GAMES)
    answers = [rng.random() < 0.7]

    def hear(push):
        if push["type"] == "queued" and push["offer_ms"] and answers and answers.pop():
            asker.queue(game)

    def wait():
        asker.ask("queue", lasting=False, game=game, mixed=True, ask=True)
        rival.later(rng.uniform(0, 3), partial(rival.queue, game))
        asker.later(30, partial(asker.ask, "unqueue"))

    asker.listeners.append(hear)
    asker.later(rng.uniform(2, 10), wait)


def agendas(sim):
    """Has everyone follow their agenda, on each of their connections."""

    def follow(player, message):
        if "token" in message:
            player.ask("agenda", lasting=False, follow=True)

    if sim.has("agendas", 0.3):
        for player in sim.players:
            player.listeners.append(partial(follow, player))


def _challenge(sim, one, other, key):
    def greet(code):
        one.ask("say", room=code, phrase="good_luck")

    if other.id:
        one.enter("challenge", greet, player=other.id, game=sim.rng.choice(_GAMES), key=key)


def _answer(sim, player, answered, push):
    if push["type"] == "challenged" and push["room"] not in answered:
        answered.add(push["room"])
        how, wait = sim.rng.choice(["join", "join", "decline", None]), sim.rng.uniform(0, 5)
        if how:
            send = player.enter if how == "join" else player.ask
            player.later(wait, partial(send, how, room=push["room"]))
