from pathlib import Path

from tests.support.fakes import Stage

PAGE = Path(__file__).parents[2] / "docs" / "cluster.md"


def test_every_metric_that_a_node_adds_is_in_the_manual(rig):
    def names(hall):
        return {family.name for family in hall.metrics.registry.collect()}

    added = names(rig.add(1)[0].hall) - names(Stage().hall)
    assert added
    assert [name for name in added if f"`{name}" not in PAGE.read_text()] == []
