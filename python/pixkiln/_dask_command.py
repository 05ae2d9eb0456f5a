"""The `pixkiln-dask` command. It is installed even where Dask is not, and then says so."""

import argparse
import importlib.util
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import pixkiln as pk
from pixkiln import _core

# A scan has no canvas.
_LIMITS = ("pixels", "pages")


def _add_flag(group: "argparse._ArgumentGroup", option: "_core._Option") -> None:
    american = option["flag"].replace("colour", "color").replace("grey", "gray")
    flags = dict.fromkeys([option["flag"], american])
    details: dict[str, Any] = {"dest": option["name"], "help": option["help"].replace("%", "%%")}
    if option["kind"] == "flag":
        details["action"] = argparse.BooleanOptionalAction if option["has_negation"] else "store_true"
    else:
        details["type"] = {"integer": int, "number": float}.get(option["kind"], str)
        details["metavar"] = option["placeholder"]
    group.add_argument(*flags, **details)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pixkiln-dask", description="pixkiln on a Dask cluster.")
    scan = parser.add_subparsers(required=True).add_parser(
        "scan", help="spread `pixkiln scan` over the workers"
    )
    scan.add_argument("inputs", nargs="+", metavar="IN", help="images, PDFs, or folders of them")
    scan.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a folder, or one .pdf with all pages"
    )
    scan.add_argument("--scheduler", metavar="ADDRESS", help="without it, a cluster starts on this machine")
    scan.add_argument("--report", type=Path, metavar="FILE", help="write a line of JSON for each page")
    same = scan.add_argument_group("as for `pixkiln scan`")
    same.add_argument("--quiet", action="store_true", help="show errors only")
    declared = _core.job_options()
    for option in declared["scan"] + [each for each in declared["set_limits"] if each["name"] in _LIMITS]:
        _add_flag(same, option)
    return parser


def _report_lines(report: pk.Report) -> Iterator[str]:
    passed_over = [{"file": str(file), "reason": reason} for file, reason in report.passed_over]
    for number, page in enumerate(report.pages):
        fields = page._asdict() | vars(page) | {"file": str(page.file)}
        keys = ("file", "page", "error") if page.error else [key for key in fields if key != "error"]
        line = {key: fields[key] for key in keys}
        if number == 0 and passed_over:
            line["passed_over"] = passed_over
        yield json.dumps(line) + "\n"


def _show_progress(done: int, total: int) -> None:
    print(f"\r{done} of {total} files", end="\n" if done == total else "", file=sys.stderr)


def main() -> int:
    options = vars(_parser().parse_args())
    if importlib.util.find_spec("distributed") is None:
        sys.exit("pixkiln-dask: Dask is missing; pip install 'pixkiln[dask]'")
    from pixkiln.dask._scan import run_batch

    inputs, folder, report_file = options.pop("inputs"), options.pop("output"), options.pop("report")
    quiet = options.pop("quiet")
    _core.name_flags_in_messages(True)
    try:
        pk.set_limits(**{name: options.pop(name) for name in _LIMITS})
        scheduler = options.pop("scheduler")
        progress = _show_progress if sys.stderr.isatty() and not quiet else None
        report = run_batch(inputs, folder, scheduler, progress, cast(pk.ScanOptions, options), report_file)
        if report_file:
            with report_file.open("a" if options["skip_existing"] else "w") as lines:
                lines.writelines(_report_lines(report))
    except (pk.Error, OSError) as error:
        print(f"pixkiln-dask: {error}", file=sys.stderr)
        return 2 if isinstance(error, pk.ArgumentError) else 1
    for message in report.failures if quiet else report.notices + report.failures:
        print(f"pixkiln-dask: {message}", file=sys.stderr)
    return 1 if report.failures else 0
