"""The image and the Compose files, as far as they can be checked without a container engine."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from ipaddress import ip_network
from pathlib import Path

import pytest
import yaml

from patternhall.server.config.load import DEFAULTS, PREFIX, load_settings
from tests.deploy.files import DEPLOY, ROOT, program, run
from tests.integration.server import Server

DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
IMAGE_VARIABLES = dict(re.findall(r"^ENV (\w+)=(.*)", DOCKERFILE, re.M))
EXACT_TAG = r"[\w/]+:v?\d+\.\d+[\w.-]*"


def compose_config(file, *flags):
    docker = shutil.which("docker")
    plugin = docker and subprocess.run([docker, "compose", "version"], capture_output=True)
    compose = (
        [docker, "compose"] if plugin and not plugin.returncode else [program("docker-compose")]
    )
    return [*compose, "--env-file", ".env.example", "--file", file, *flags, "config"]


@pytest.mark.parametrize("file", ["compose.yaml", "compose.cluster.yaml"])
def test_the_services_of_a_compose_file_fit_together(file):
    filled_in = dict.fromkeys(re.findall(r"^\w+", (DEPLOY / ".env.example").read_text(), re.M), "x")
    ran = run(
        *compose_config(file, "--profile", "monitoring"), cwd=DEPLOY, env=os.environ | filled_in
    )
    config = yaml.safe_load(ran.stdout)
    services = config["services"]
    mounted = {}
    for name, service in services.items():
        assert "build" in service or re.fullmatch(EXACT_TAG, service["image"])
        assert name == "caddy" or all("127.0.0.1" in str(p) for p in service.get("ports", ()))
        for volume in service.get("volumes", ()):
            source, target, *_ = (
                volume.split(":")
                if isinstance(volume, str)
                else (volume["source"], volume["target"])
            )
            if source not in config["volumes"]:
                mounted[target] = Path(source).read_text()

    servers = {name for name, s in services.items() if "build" in s and "command" not in s}
    upstreams, metrics_ports = set(), set()
    for name in servers:
        variables = IMAGE_VARIABLES | services[name]["environment"]
        ours = {key.removeprefix(PREFIX).lower() for key in variables if key.startswith(PREFIX)}
        assert ours <= set(DEFAULTS)
        settings = load_settings({}, variables, None)
        subnet = config["networks"]["default"]["ipam"]["config"][0]["subnet"]
        assert list(map(ip_network, settings.trusted_proxies)) == [ip_network(subnet)]
        assert settings.host == settings.metrics_host == "0.0.0.0"
        upstreams.add(f"{name}:{settings.port}")
        metrics_ports.add(f"{name}:{settings.metrics_port}")

    (default,) = re.findall(r"\{\$UPSTREAMS:?(.*?)\}", mounted["/etc/caddy/Caddyfile"])
    assert set(services["caddy"]["environment"].get("UPSTREAMS", default).split()) == upstreams
    (job,) = yaml.safe_load(mounted["/etc/prometheus/prometheus.yml"])["scrape_configs"]
    assert set(job["static_configs"][0]["targets"]) == metrics_ports


def test_a_domain_is_all_that_compose_needs_and_monitoring_is_a_profile():
    command = compose_config("compose.yaml", "--profile", "monitoring")
    ran = run(*command, cwd=DEPLOY, env=os.environ | {"DOMAIN": "x"})
    services = yaml.safe_load(ran.stdout)["services"]
    assert {name for name in services if "profiles" not in services[name]} == {"server", "caddy"}
    assert "udp" in str(services["caddy"]["ports"])
    guard = [word.replace("$$", "$") for word in services["grafana"]["entrypoint"]]
    refused = subprocess.run(guard, capture_output=True, text=True)
    assert (refused.returncode, "set GRAFANA_PASSWORD" in refused.stdout) == (1, True)


def test_compose_has_no_default_name():
    ran = subprocess.run(compose_config("compose.yaml"), cwd=DEPLOY, capture_output=True, text=True)
    assert ran.returncode
    assert "set it in deploy/.env" in ran.stderr


def test_the_image_is_pinned_not_root_and_built_from_all_of_the_package():
    assert re.search(rf"^FROM {EXACT_TAG} AS base$", DOCKERFILE, re.M)
    assert re.search(r"^USER [1-9]", DOCKERFILE, re.M)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {"pyproject.toml", "constraints.txt", project["project"]["readme"]}
    needed |= set(project["tool"]["hatch"]["build"]["dev-mode-dirs"])
    copied = " ".join(re.findall(r"^COPY (?!--)(.*) \S+$", DOCKERFILE, re.M)).split()
    let_in = re.findall(r"^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.M)
    assert set(copied) == set(let_in) == needed


def test_the_health_check_tells_a_live_server_from_a_dead_one(tmp_path):
    _, *check = json.loads(re.search(r"HEALTHCHECK .*\\\s+CMD (.*)", DOCKERFILE)[1])

    def health(port):
        variables = {"PATTERNHALL_PORT": str(port)}
        return subprocess.run([sys.executable, *check], env=variables).returncode

    with Server(tmp_path) as server:
        assert health(server.port) == 0
        assert health(server.metrics_port) == 1
    assert health(server.port) == 1
