from pathlib import Path

from tests.support.fakes import Stage

PAGE = Path(__file__).parents[2] / "docs" / "cluster.md"


def test_every_metric_that_a_node_adds_is_in_the_manual(rig):
    def names(app):
        return {family.name for family in app.context.metrics.registry.collect()}

    added = names(rig.add(1)[0].app) - names(Stage().app)
    assert added
    assert [name for name in added if f"`{name}" not in PAGE.read_text()] == []
