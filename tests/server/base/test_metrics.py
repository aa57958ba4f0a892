from prometheus_client import CollectorRegistry, Histogram, generate_latest

from patternhall.server.base.metrics import SECONDS, Metrics


def test_our_histogram_reports_what_the_librarys_would():
    metrics, registry = Metrics(), CollectorRegistry()
    name = "patternhall_commit_seconds"
    reference = Histogram(name, "Time of one group commit.", buckets=SECONDS, registry=registry)
    for seconds in (0, 0.001, 0.0011, 0.25, 10, 99):
        metrics.commit_seconds.observe(seconds)
        reference.observe(seconds)
    assert generate_latest(registry) in generate_latest(metrics.registry)
