"""Play Find Hidden Patterns against the AI, and print the game."""

from patternhall.client import Answer, End, Pass, run
from patternhall.engine.hidden_patterns import find_matches


def choose(update):
    view = update.view
    hidden = set(find_matches(view.board, view.target)) - {find.square for find in view.found}
    if not hidden:
        return End()
    return Answer(min(hidden)) if "answer" in update.prompt.actions else Pass()


def tell(update):
    for event in update.events:
        print(event)


last = run(choose, "hidden-patterns", "show", seats=["me", "ai:normal"], on_update=tell)
print(last.result)
