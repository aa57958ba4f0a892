"""Steps that this folder's tests share."""


def push(wire, type):
    while not (found := [message for message in wire.heard if message["type"] == type]):
        wire.receive()
    wire.heard.remove(found[0])
    return found[0]
