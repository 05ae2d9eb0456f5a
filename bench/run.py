"""Times pixkiln beside the peers that are present. It builds nothing, and takes its programs from PATH."""

import argparse
import datetime
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fuse_job import fuse_rows
from report import tables
from results import JOB_PARTS, Row, load, save

from jobs import CORES, Command, Jobs, version_of

PARTS = ("cases", "peers", *JOB_PARTS, "start-up")


def output_of(command: Command) -> str:
    return subprocess.check_output(command, text=True)


def describe_machine() -> Row:
    platforms = json.loads(output_of(["pixkiln", "devices", "--json"]))["platforms"]
    driver, device = next((each, one) for each in platforms for one in each["devices"] if one["default"])
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "device": device["name"],
        "type": device["type"],
        "vendor": device["vendor"],
        "driver": f"{driver['name']}, driver {device['driver']}",
        "processor": processor[1] if processor else platform.machine(),
        "cores": CORES,
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "pixkiln": version_of("pixkiln"),
        "date": datetime.date.today().isoformat(),
    }


def time_cases() -> list[Row]:
    cases: list[Row] = json.loads(output_of(["pixkiln", "bench", "--json", "all"]))["cases"]
    return cases


def time_peers(machine: Row, jobs: Jobs) -> Iterator[Row]:
    """Those for this kind of device."""
    lines = ""
    if machine["type"] == "cpu":
        if all([jobs.has(name, "pixkiln_peer_bench") for name in ("OpenCV", "Leptonica", "zimg")]):
            lines = output_of(["pixkiln_peer_bench"])
        yield from jobs.bwdif()
    elif "NVIDIA" in machine["vendor"]:
        lines = output_of([sys.executable, Path(__file__).with_name("nvidia_peers.py")])
    for row in map(json.loads, lines.splitlines()):
        if "absent" in row:
            jobs.absent.add(row["absent"])
        else:
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="as for pixkiln")
    parser.add_argument(
        "--data", type=Path, help="a folder with pano/petra/ or clips/; what it lacks is generated"
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "-o", "--output", type=Path, help="JSON to write; the parts in it that are not run stay"
    )
    options = parser.parse_args()
    if options.device:
        os.environ["PIXKILN_DEVICE"] = options.device
    machine = describe_machine()
    earlier = load(options.output) if options.output and options.output.exists() else {}
    if earlier and earlier["machine"]["device"] != machine["device"]:
        parser.error(
            f"{options.output} holds the results of {earlier['machine']['device']}; name another file"
        )
    results = earlier | {"machine": machine}
    with tempfile.TemporaryDirectory() as scratch:
        jobs = Jobs(Path(scratch), options.data and options.data.resolve(), set())
        parts: dict[str, Callable[[], Iterable[Row]]] = {
            "cases": time_cases,
            "peers": lambda: time_peers(machine, jobs),
            "jobs": lambda: [*jobs.standard(), *fuse_rows(jobs)],
            "batch": jobs.batch,
            "colour": jobs.colour,
            "codecs": jobs.codecs,
            "start-up": jobs.start_up,
        }
        for part in options.parts:
            start = time.perf_counter()
            jobs.absent.clear()
            results[part] = list(parts[part]())
            results.setdefault("absent", {})[part] = sorted(jobs.absent)
            if options.output:
                save(results, options.output)
            print(f"{part} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    print(*tables([results]).values(), sep="\n\n")


if __name__ == "__main__":
    main()
