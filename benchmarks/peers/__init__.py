"""The other servers, and the drivers that speak their protocols.

One Colyseus does Patternhall's job: see `colyseus_show_server.mjs`. The others play a toy game:
 two seats in turn name one of 80 squares. The server checks the seat and the square,
scores it, restarts a 10 s clock and tells both seats. Nothing is stored, and no game ever ends.
"""
