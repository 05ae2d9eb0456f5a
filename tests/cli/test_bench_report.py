"""The script that turns the benchmark's results into the tables and the chart."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree


def test_report_fills_the_tables_and_marks_a_peer_that_wins(root, shell):
    results = json.loads((root / "bench/results/cpu.json").read_text())
    results["peers"][0].update(ms=1.0, our_ms=4.0)
    Path("results.json").write_text(json.dumps(results))
    page, beside = Path("docs/performance.md"), Path("bench/README.md")
    page.parent.mkdir()
    beside.parent.mkdir()
    beside.write_text("<!-- table: variations -->\n<!-- end -->\n")
    page.write_text("Before\n<!-- table: peers -->\nstale\n<!-- end -->\nAfter\n")
    shell(f"{sys.executable} -B {root}/bench/report.py results.json --write .")
    assert page.read_text().startswith("Before\n")
    assert page.read_text().endswith("<!-- end -->\nAfter\n")
    assert "stale" not in page.read_text()
    assert "| 1.00 | **0.25: the peer wins** |" in page.read_text()
    assert "| `exp-odd` |" in beside.read_text()
    assert any(text.startswith("0.25") for text in ElementTree.parse("docs/speed.svg").getroot().itertext())
