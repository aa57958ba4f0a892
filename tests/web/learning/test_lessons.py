"""A newcomer with a phone is offered each lesson, errs, is told why, and goes on to their game."""

from playwright.sync_api import expect

from tests.web.visitor import KING, PHONE


def created(visitor):
    return [message["mode"] for message in visitor.sent if message["type"] == "create"]


class Pupil:
    """Checks after each try that the board is where it was, and the buttons in view."""

    def __init__(self, visitor):
        self.visitor = visitor
        visitor.sees("1 of", ".coach")
        self.top = self.board_top()

    def board_top(self):
        return self.visitor.find(".stage").evaluate(
            "(it) => it.getBoundingClientRect().top + scrollY"
        )

    def hears(self, words):
        self.visitor.sees(words, ".coach")
        assert self.board_top() == self.top, words
        self.visitor.sees_at_once(self.visitor.find(".controls"))

    def presses(self, name, words):
        self.visitor.button(name).tap()
        self.hears(words)

    def answers(self, square, words):
        self.visitor.square(square).tap()
        self.visitor.square(square).tap()
        self.hears(words)

    def places(self, slot, cell, words):
        self.visitor.slot(slot).tap()
        self.visitor.cell(cell).tap()
        self.presses("Place tile", words)


def test_the_daily_waits_for_the_lesson(server, visit):
    ann = visit(server, newcomer=True, **PHONE).go()
    ann.link("Daily: Play").tap()
    ann.sees("today’s one ranked attempt")
    ann.button("Take the lesson").tap()
    pupil = Pupil(ann)
    pupil.answers("B5", "only its top-left square names it")
    pupil.answers("A1", "differs in")
    pupil.presses("End", "Too soon")
    pupil.answers("A4", "this one is A4")
    pupil.presses("Next", "rotated as one piece")
    pupil.presses("Show me", "dashed frame")
    assert ann.blocks("missed") == ["D7"]
    pupil.answers("D7", "rotated a quarter")
    pupil.presses("Next", "one mirror image")
    pupil.answers("G2", "G2 is a mirror image")
    pupil.answers("G7", "rotated by half")
    pupil.presses("Next", "shares an arrow")
    pupil.answers("D4", "found already")
    ann.page.keyboard.type("e5\n")
    pupil.presses("Next", "Pass, or End?")
    pupil.presses("End", "It is at G6")
    pupil.presses("Try again", "Pass, or End?")
    pupil.presses("Pass", "A pass is free")
    pupil.presses("Next", "then call End")
    pupil.answers("G6", "That was the last")
    pupil.presses("Pass", "your rival would call End")
    pupil.presses("End", "earns 3 points")
    ann.button("Next").tap()
    ann.sees("an early End adds 20")
    assert (created(ann), ann.actions()) == ([], [])

    ann.button("Start the ranked Daily").tap()
    ann.sees("Target 1 of 3")
    assert created(ann) == ["daily"]


def test_an_invitation_waits_for_the_lesson(server, visit, dial):
    host = dial(server)
    room = host.create(KING, "duel", seats=["me", "open"])
    ann = visit(server, newcomer=True, **PHONE).go(f"room/{room}")
    ann.button("Take the lesson").tap()
    pupil = Pupil(ann)
    pupil.places(0, 10, "That tile is red stripes, and a goal of yours still needs green dots")
    pupil.presses("Try again", "side by side")
    pupil.places(2, 0, "It must touch the tile on C3")
    pupil.presses("Try again", "side by side")
    pupil.presses("Draw face down", "a gamble")
    pupil.places(2, 10, "scores once")
    pupil.presses("Next", "mirrored")
    pupil.places(1, 14, "a wide bend")
    pupil.presses("Try again", "mirrored")
    for slot, cell, praise, task in (
        (1, 10, "mirror image", "Any colour"),
        (3, 10, "count as yellow dots", "Any design"),
        (4, 10, "yellow pinwheel", "Paired"),
        (5, 10, "never swaps", "Mixed"),
        (1, 10, "four tiles in one", "The wild"),
        (4, 9, "stays flexible", "score for your rival"),
    ):
        pupil.places(slot, cell, praise)
        pupil.presses("Next", task)
    pupil.places(3, 4, "gives them 6 points")
    pupil.presses("Try again", "score for your rival")
    pupil.places(3, 1, "would have given")
    pupil.presses("Next", "burn the tile that they need")
    ann.slot(4).tap()
    pupil.presses("Burn", "It has left the game")
    pupil.presses("Next", "The draft")
    ann.slot(1).tap()
    pupil.presses("Take goal", "three hexes")
    ann.slot(4).tap()
    pupil.presses("Take goal", "stays your secret")
    ann.button("Next").tap()
    assert "join" not in [message["type"] for message in ann.sent]

    ann.button("Continue").tap()
    ann.sees("My goals")
    assert (ann.room, ann.update["seat"]) == (room, 1)


def test_the_offer_can_be_skipped_and_is_not_made_to_one_who_has_played(server, visit, dial):
    player = dial(server)
    player.ok("resign", room=player.create(KING, "duel", seats=["me", "ai:1"]))
    ann = visit(server, newcomer=True).signed_in_as(player)
    ann.go("play/high-score").sees("hoose goal 1")

    ann.go("create/hidden-patterns").sees("Take the two-minute lesson")
    ann.go("queue/hidden-patterns").sees("New to Find Hidden Patterns?", "h1")
    assert "queue" not in [message["type"] for message in ann.sent]
    ann.button("Skip it").click()
    ann.button("Cancel").click()
    ann.go("play/practice").sees("Target 1 of 3")
    expect(ann.go("help").link("Take the lesson")).to_be_visible()
