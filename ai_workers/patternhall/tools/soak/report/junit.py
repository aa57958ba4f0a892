"""The report as JUnit XML: a test for each check, fault and threshold, and the run's end."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from patternhall.tools.reports.thresholds import Figures
from patternhall.tools.soak.violation import CHECKS
from patternhall.tools.verify import printable


def as_junit(report: Figures, thresholds: Mapping[str, str | None]) -> bytes:
    """Renders the report as JUnit XML. `thresholds` gives each one's failure, if it has one."""
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="patternhall soak", timestamp=report["started_at"])
    properties = SubElement(suite, "properties")
    for name in ("version", "command", "games"):
        SubElement(properties, "property", name=name, value=printable(str(report[name])))

    def add(group: str, name: str, problem: str | None, kind: str = "failure") -> None:
        test = SubElement(suite, "testcase", classname=f"soak.{group}", name=name)
        if problem:
            lines = [printable(line) for line in problem.splitlines()]
            SubElement(test, kind, message=lines[0]).text = "\n".join(lines)

    unfinished = f"the run was stopped, or is still going, after {report['games']:,} games"
    add("run", "finished", None if report["finished"] else unfinished, "error")
    for check in CHECKS:
        if why := report["not_run"].get(check):
            add("check", check, why, "skipped")
        else:
            add("check", check, _violations(report, check))
    for fault in report["faults_by_kind"]:
        add("fault", fault, None)
    for fault in report["faults_not_tried"]:
        add("fault", fault, "the run ended before it was tried", "skipped")
    for name, failure in thresholds.items():
        add("fail-if", name, failure)
    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for total, tag in totals.items():
        suite.set(total, str(len(list(suite.iter(tag)))))
    suite.set("time", str(report["seconds"]))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _violations(report: Figures, check: str) -> str | None:
    details = [
        f"{violation['detail']}\nagain: {case['again']}"
        for case in report["cases"]
        for violation in case["violations"]
        if violation["check"] == check
    ]
    count = report["violations_by_check"].get(check)
    return f"{count:,} in all. " + "\n\n".join(details) if count else None
