"""Symbols, for tiles and the hexes of goals alike, and their notation (K1, K2).

A symbol is the set of (colour, design) pairs that it allows, as 12 bits: bit `3 × colour + design`.
"""

COLOURS = ("blue", "green", "yellow", "red")
DESIGNS = ("triangles", "dots", "stripes")
WILD = (1 << len(COLOURS) * len(DESIGNS)) - 1


def fills(tile: int, wanted: int) -> bool:
    """Whether a tile fills a goal's hex: they share a whole pair. An empty cell fills none."""
    return tile & wanted != 0


def read_symbol(text: str) -> int:
    """The symbol for a text such as `any dots`, `red/blue dots/stripes` or `red dots|blue any`."""
    symbol = 0
    for half in text.split("|"):
        words = half.split()
        if len(words) != 2:
            raise ValueError(f"{text!r} is no symbol: write a colour and a design, as 'red dots'")
        for colour in _alternatives(words[0], COLOURS):
            for design in _alternatives(words[1], DESIGNS):
                symbol |= 1 << len(DESIGNS) * colour + design
    return symbol


def _alternatives(word: str, names: tuple[str, ...]) -> list[int]:
    chosen = names if word == "any" else word.split("/")
    for name in chosen:
        if name not in names:
            raise ValueError(f"{name!r} is none of {', '.join(names)} or any")
    return [names.index(name) for name in chosen]
