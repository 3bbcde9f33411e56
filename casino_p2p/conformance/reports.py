"""Results as text, JSON and JUnit XML."""

import json
from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from casino_p2p.conformance.case import Mismatch, Result
from casino_p2p.events import printable

_LONGEST = 2000


def _fields(mismatch: Mismatch) -> dict[str, str]:
    return {"sent": mismatch.sent, "expected": mismatch.expected, "seen": mismatch.seen}


def explanation(mismatch: Mismatch) -> str:
    """What was seen is another program's text, so it is cut short and made safe to print."""
    fields = _fields(mismatch).items()
    return "\n".join(f"  {name + ':':9} {printable(text[:_LONGEST])}" for name, text in fields)


def summary(results: Sequence[Result]) -> str:
    failed = Counter(result.case.requirement for result in results if result.mismatch)
    counts = f"{len(results) - failed.total()} passed, {failed.total()} failed."
    if not failed:
        return counts
    listed = ", ".join(f"{requirement} ({n})" for requirement, n in sorted(failed.items()))
    return f"Look up these requirements in SPEC.md: {listed}\n{counts}"


def as_json(results: Sequence[Result]) -> bytes:
    cases = [
        {
            "id": result.case.id,
            "requirement": result.case.requirement,
            "passed": result.mismatch is None,
            "seconds": round(result.seconds, 3),
            **(_fields(result.mismatch) if result.mismatch else {}),
        }
        for result in results
    ]
    failed = sum(result.mismatch is not None for result in results)
    report = {"passed": len(results) - failed, "failed": failed, "cases": cases}
    return f"{json.dumps(report, indent=1)}\n".encode()


def as_junit(results: Sequence[Result]) -> bytes:
    failures = sum(result.mismatch is not None for result in results)
    root = ElementTree.Element("testsuites")
    counts = {"tests": str(len(results)), "failures": str(failures), "errors": "0"}
    suite = ElementTree.SubElement(root, "testsuite", {"name": "casino conformance", **counts})
    for result in results:
        requirement, _, name = result.case.id.partition("/")
        named = {"classname": requirement, "name": name, "time": f"{result.seconds:.3f}"}
        element = ElementTree.SubElement(suite, "testcase", named)
        if result.mismatch:
            failure = ElementTree.SubElement(element, "failure", message=result.case.about)
            # XML has no place for these two, though a terminal does.
            failure.text = (
                explanation(result.mismatch).replace("\ufffe", "?").replace("\uffff", "?")
            )
    ElementTree.indent(root)
    report: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return report
