"""Prints tables of the results, or rewrites them in the pages that hold them and draws the chart."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from chart import draw_chart
from results import FOLDER, Match, Row, digits, job_rows, label, library_of, load, matches

Table = Iterator[list[str]]
PAGES = ("docs/performance.md", "bench/README.md")


def markdown(rows: Iterable[list[str]]) -> str:
    head, *body = ("| " + " | ".join(row) + " |" for row in rows)
    return "\n".join([head, "|---" * (head.count(" | ") + 1) + "|", *body])


def machines(all_results: list[Row]) -> Table:
    yield ["Machine", "Hardware", "Software", "Absent, so not measured"]
    for results in all_results:
        machine = results["machine"]
        hardware = [machine["device"]] if machine["type"] != "cpu" else []
        hardware.append(f"{machine['cores']} cores of {machine['processor']}")
        peers = {library_of(match.peer): match.row["version"] for match in matches(results)}
        software = [
            f"pixkiln {machine['pixkiln']} on {machine['date']}",
            machine["system"],
            machine["driver"],
        ]
        software += [f"{name} {version}" for name, version in peers.items()]
        absent = sorted({name for names in results["absent"].values() for name in names})
        yield [label(results), "; ".join(hardware), "; ".join(software), ", ".join(absent) or "-"]


def case_rows(all_results: list[Row], standard: bool, cells: Callable[[Row], list[str]]) -> Table:
    """A row for each case, with two cells for each machine."""
    by_name = [{case["name"]: case for case in results.get("cases", [])} for results in all_results]
    varying = {name for cases in by_name for name, case in cases.items() if {"like", "ms_limit"} & set(case)}
    for name, case in {name: case for cases in by_name for name, case in cases.items()}.items():
        if (name not in varying) == standard:
            figures = (cells(cases[name]) if name in cases else ["-", "-"] for cases in by_name)
            yield [f"`{name}`", case["workload"], *(cell for pair in figures for cell in pair)]


def operations(all_results: list[Row]) -> Table:
    yield ["Case", "Workload", *(cell for each in all_results for cell in (f"{label(each)} ms", "x copy"))]
    yield from case_rows(
        all_results, True, lambda case: [digits(case["ms"]), digits(case["ratio_to_copy"], 2)]
    )


def variations(all_results: list[Row]) -> Table:
    def cells(case: Row) -> list[str]:
        ms, cost = digits(case["ms"]), "-"
        if case["ms"] > case.get("ms_limit", case["ms"]):
            ms = f"**{ms}, over {case['ms_limit']:g}**"
        if "like" in case:
            cost = f"{digits(case['cost_ratio'], 2)} x `{case['like']}`"
            if case["cost_ratio"] > case["cost_limit"]:
                cost = f"**{cost}, over {case['cost_limit']:g}**"
        return [ms, cost]

    yield ["Case", "Workload", *(cell for each in all_results for cell in (f"{label(each)} ms", "Cost"))]
    yield from case_rows(all_results, False, cells)


def verdict(match: Match) -> str:
    return (
        f"**{match.ratio:.2f}: the peer wins**" if match.ratio < 1 and match.rival else digits(match.ratio, 2)
    )


def peers(all_results: list[Row]) -> Table:
    yield ["Machine", "Case", "Peer", "Peer's ms", "Ratio"]
    for results in all_results:
        for match in matches(results):
            if match.job is None:
                yield [label(results), f"`{match.name}`", match.peer, digits(match.row["ms"]), verdict(match)]


def jobs(all_results: list[Row]) -> Table:
    yield ["Machine", "Job", "Program", "Seconds", "Peak MB", "Ratio"]
    for results in all_results:
        for job in job_rows(results):
            ours = [digits(job["seconds"]), f"{job['peak_mb']:.0f}", ""]
            yield [label(results), f"`{job['name']}`: {job['workload']}", "pixkiln", *ours]
            for match in matches(results):
                if match.job is job:
                    theirs = [digits(match.row["seconds"]), f"{match.row['peak_mb']:.0f}", verdict(match)]
                    yield ["", "", match.peer, *theirs]


def start_up(all_results: list[Row]) -> Table:
    yield ["Machine", "Job", "Seconds with empty caches", "With the driver's cache alone", "With ours"]
    for results in all_results:
        for job in results.get("start-up", []):
            times = (digits(job[state], 2) for state in ("cold", "driver_cache", "warm"))
            yield [label(results), f"`{job['name']}`", *times]


def tables(all_results: list[Row]) -> dict[str, str]:
    makers = (machines, operations, variations, peers, jobs, start_up)
    return {make.__name__: markdown(make(all_results)) for make in makers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="*", help="by default those in bench/results")
    parser.add_argument(
        "--write",
        type=Path,
        metavar="ROOT",
        help=f"under ROOT, draw docs/speed.svg and fill each <!-- table: NAME --> in {' and '.join(PAGES)}",
    )
    options = parser.parse_args()
    all_results = [load(path) for path in options.results or sorted(FOLDER.glob("*.json"), reverse=True)]
    made = tables(all_results)
    if not options.write:
        print(*(f"<!-- table: {name} -->\n{table}\n<!-- end -->" for name, table in made.items()), sep="\n\n")
        return
    (options.write / "docs/speed.svg").write_text(draw_chart(all_results))
    marked = re.compile(r"(<!-- table: (\w+) -->).*?(<!-- end -->)", re.DOTALL)
    for page in (options.write / name for name in PAGES):
        page.write_text(marked.sub(lambda old: f"{old[1]}\n\n{made[old[2]]}\n\n{old[3]}", page.read_text()))


if __name__ == "__main__":
    main()
