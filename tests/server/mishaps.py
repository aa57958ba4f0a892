"""Things that can go wrong with a stage's next commit."""

from patternhall.protocol.errors import unavailable


def stall_next_commit(stage, seconds):
    usual, stage.store.delay = stage.store.delay, seconds
    stage.clock.later(0.001, lambda: setattr(stage.store, "delay", usual))


def doubt_next_commit(stage):
    """It lands, and is reported as failed."""

    def write(group):
        del stage.store.write
        stage.store.write(group)
        return [unavailable() for _ in group]

    stage.store.write = write
