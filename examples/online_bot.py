"""king_bot.py, online until Ctrl-C. Give it a tournament's code to enter that too."""

import sys

from king_bot import choose

from patternhall.client import stay_online

stay_online(
    choose,
    "pattern-king",
    name="King bot",
    token_file="king-bot.tokens",
    accept=lambda offer: offer.games == 0 and offer.rematches <= 3,
    queue=True,
    tournament=sys.argv[1] if sys.argv[1:] else None,
)
