"""What the metrics port serves."""

from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from twisted.web.resource import Resource

from patternhall.server.base.metrics import Metrics


class MetricsPage(Resource):
    """Serves the metrics, collected on the reactor's thread, where gauges can be read safely."""

    isLeaf = True

    def __init__(self, metrics: Metrics) -> None:
        super().__init__()
        self._metrics = metrics

    def render_GET(self, request: Any) -> bytes:
        if request.path != b"/metrics":
            request.setResponseCode(404)
            request.setHeader("Content-Type", "text/plain; charset=utf-8")
            return b"see /metrics\n"
        request.setHeader("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
        return generate_latest(self._metrics.registry)
