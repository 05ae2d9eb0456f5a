"""What bench/run.py writes, and bench/report.py reads: one file for a machine."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

Row = dict[str, Any]
FOLDER = Path(__file__).parent / "results"
JOB_PARTS = ("jobs", "batch", "colour", "codecs")
ONLY_DECODING = "libtiff, only decoding"


def load(path: Path) -> Row:
    results: Row = json.loads(path.read_text())
    return results


def save(results: Row, path: Path) -> None:
    """A line for each row, so that two runs are easy to compare, and four digits for a number."""
    rounded = json.loads(json.dumps(results), parse_float=lambda number: float(f"{float(number):.4g}"))

    def text(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "]"
        return json.dumps(value)

    path.write_text("{" + ",\n".join(f'"{key}": {text(value)}' for key, value in rounded.items()) + "}\n")


def job_rows(results: Row) -> list[Row]:
    return [job for part in JOB_PARTS for job in results.get(part, [])]


def label(results: Row) -> str:
    return str(results["machine"]["type"]).upper()


def digits(value: float, count: int = 3) -> str:
    """Without an exponent."""
    return f"{Decimal(f'{value:.{count - 1}e}'):f}"


def library_of(peer: str) -> str:
    return re.split("[ ,]", peer)[0]


@dataclass
class Match:
    """A peer's time beside ours."""

    name: str
    row: Row
    #: The peer's time over ours.
    ratio: float
    #: None for an operation.
    job: Row | None = None

    @property
    def peer(self) -> str:
        return str(self.row["peer"])

    @property
    def rival(self) -> bool:
        """False for what does only a part of the job."""
        return self.peer != ONLY_DECODING


def matches(results: Row) -> Iterator[Match]:
    ours = {case["name"]: case["ms"] for case in results.get("cases", [])}
    for row in results.get("peers", []):
        if our_ms := row.get("our_ms", ours.get(row["case"])):
            yield Match(row["case"], row, row["ms"] / our_ms)
    for job in job_rows(results):
        for row in job["peers"]:
            yield Match(job["name"], row, row["seconds"] / job["seconds"], job)
