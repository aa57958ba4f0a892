"""The alert rules and the dashboard are valid, and use only what a real server exports."""

import json
import re

import pytest
import yaml

from tests.deploy.files import DEPLOY, ROOT, program, run
from tests.integration.server import Server
from tests.support.wire import http_get

pytestmark = pytest.mark.xdist_group("monitoring")
PROMETHEUS = DEPLOY / "prometheus"
GROUPS = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"]
RULES, CLUSTER_RULES = (group["rules"] for group in GROUPS)
PANELS = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("monitored")) as server:
        player = server.guest()
        player.ok("resign", room=player.create(mode="practice"))
        return scrape(server)


def scrape(server):
    return http_get(f"http://127.0.0.1:{server.metrics_port}/metrics")[2].decode()


def check_names(queries, exported):
    for query in queries:
        names = re.findall(r"\b(?:patternhall_\w+|process_\w+|up)\b", query)
        assert names, query
        for name in set(names) - {"up"}:
            samples = "".join(re.findall(rf"^{name}[{{ ].*", exported, re.MULTILINE))
            assert samples, name
            for label in re.findall(r"by \((\w+)\)", query):
                assert f'{label}="' in samples, query
            for limits in re.findall(r'limit=~?"(.*?)"', query):
                assert all(f'limit="{limit}"' in samples for limit in limits.split("|")), query


def test_every_metric_and_label_that_is_named_exists(exported):
    check_names(QUERIES + [rule["expr"] for rule in RULES], exported)


def test_so_do_those_of_the_clusters_alerts(postgres, redis, tmp_path):
    with Server(tmp_path, f"--database {postgres.new_database()} --redis {redis.url()}") as node:
        check_names([rule["expr"] for rule in CLUSTER_RULES], scrape(node))


def test_the_manual_lists_every_metric(exported):
    listed = re.findall(r"^\| `patternhall_(\w+)", (ROOT / "docs/operating.md").read_text(), re.M)
    assert set(listed) >= set(re.findall(r"^# TYPE patternhall_(\w+)", exported, re.M))
    assert [name for name in listed if f"# TYPE patternhall_{name} " not in exported] == []


def test_the_metrics_follow_prometheus_conventions(exported):
    run(program("promtool"), "check", "metrics", input=exported)


def test_the_rules_pass_their_tests():
    promtool = program("promtool")
    run(promtool, "check", "config", "prometheus.yml", "cluster.yml", cwd=PROMETHEUS)
    run(promtool, "test", "rules", "alerts.test.yml", cwd=PROMETHEUS)


def test_each_alert_has_a_test_and_advice():
    alerts = {rule["alert"] for rule in RULES + CLUSTER_RULES}
    tests = (PROMETHEUS / "alerts.test.yml").read_text()
    assert set(re.findall(r"alertname: (\w+)", tests)) == alerts
    advice = (ROOT / "docs/alerts.md").read_text()
    assert set(re.findall(r"^### (\w+)", advice, re.M)) == alerts


def test_the_dashboards_queries_parse(tmp_path):
    rules = [
        {"record": f"query_{number}", "expr": re.sub(r"\$__\w+", "5m", query)}
        for number, query in enumerate(QUERIES)
    ]
    (tmp_path / "rules.yml").write_text(yaml.dump({"groups": [{"name": "all", "rules": rules}]}))
    run(program("promtool"), "check", "rules", tmp_path / "rules.yml")


def test_a_stat_panel_shows_the_present_and_not_the_last_value_that_there_was():
    targets = [t for panel in PANELS if panel["type"] == "stat" for t in panel["targets"]]
    assert {target.get("instant") for target in targets} == {True}
