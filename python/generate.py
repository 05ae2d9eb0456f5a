"""Writes the files that are derived from the declarations. scripts/generate runs it."""

import argparse
import importlib.machinery
import importlib.util
import inspect
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

ROOT = Path(__file__).resolve().parents[1]

if not TYPE_CHECKING:
    # The package as it stands in the source, with the native half that was just built.
    _native = importlib.machinery.PathFinder.find_spec("_core", [str(ROOT / "build/python")])
    sys.modules["pixkiln._core"] = importlib.util.module_from_spec(_native)
    _native.loader.exec_module(sys.modules["pixkiln._core"])

from pixkiln import _core  # noqa: E402
from pixkiln._catalog import FUNCTIONS, annotation_of, value_of  # noqa: E402

NOTICE = "scripts/generate writes this file from the declarations in src/."

ALL_TYPES = "bit, u8, i8, u16, i16, i32, f32 or f64"

INTRODUCTION = f"""<!-- {NOTICE} -->
# Operations

Each operation has the same name and options on the command line, in [Python](python.md) and in
[C++](library.md). `pixkiln run IN OP... -o OUT` applies operations in order, and
`pixkiln ops [NAME] [--json]` lists them with their defaults. One that gives several images, such as
`split`, is not on the command line.

    pixkiln run in.png convert:to=f32 divide:value=255 pow:value=0.45 convert:to=u8,scale=255 -o out.png
    pixkiln run in.png 'expression:code=a < 40 ? 0 : max(a * 1.2f, 64.0f)' -o out.png --verbose

- In `run`, an operation's first input is the result so far. Any other input is named as a file, as in
  `seed_fill:seeds=marks.tif`. Arithmetic takes a number as `value=`, or an image as `file=`.
- Arithmetic keeps the image's type, so integers round and saturate at each step. To avoid that, start with
  `convert:to=f32`.
- Scaling, blurs, rotation, warps and pyramids weigh colour by [alpha](library.md#alpha) where it is declared.
  Other operations treat alpha like any channel, unless they say otherwise. So `grey`, `threshold` and
  `sauvola` see the colour of clear pixels, unless `over_white` comes first.
- `--verbose` lists the launches, and `--show-source` prints their programs.
"""


def stub() -> str:
    lines = [
        f"# {NOTICE}",
        "from collections.abc import Mapping, Sequence",
        "from typing import Literal\n",
        "from numpy.typing import ArrayLike\n",
        "from pixkiln._image import Image, ImageLike, Operand, PathLike\n",
        f"__all__ = {sorted(FUNCTIONS)}\n",
    ]
    for name, function in FUNCTIONS.items():
        signature = inspect.signature(function)
        listed: list[str] = []
        for each in signature.parameters.values():
            if each.kind is each.KEYWORD_ONLY and not any(text.startswith("*") for text in listed):
                listed.append("*")
            star = "*" if each.kind is each.VAR_POSITIONAL else ""
            default = "" if each.default is each.empty else f" = {each.default!r}"
            listed.append(f"{star}{each.name}: {each.annotation}{default}")
        lines.append(f"def {name}({', '.join(listed)}) -> {signature.return_annotation}: ...")
    return "\n".join(lines)


def typed_dictionary(name: str, job: str, base: str = "TypedDict", base_job: str = "") -> str:
    declared = _core.job_options()
    inherited = [option["name"] for option in declared.get(base_job, [])]
    lines = [f"class {name}({base}, total=False):", f'    """The keywords of {job}()."""\n']
    for option in declared[job]:
        if option["name"] not in inherited:
            or_none = " | None" if option["optional"] else ""
            lines += [f"    # {option['help']}.", f"    {option['name']}: {annotation_of(option)}{or_none}"]
    return "\n".join(lines)


def job_types() -> str:
    declared = _core.page_facts()
    facts = "\n".join(f"    {name}: {kind}" for name, kind, in_tuples, _ in declared if in_tuples)
    attributes = "\n".join(
        f"    {name}: {kind} = {default!r}" for name, kind, in_tuples, default in declared if not in_tuples
    )
    return f'''# {NOTICE}
"""The jobs' keywords, each set a plain dict for scan(..., **options), and what they find out."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from numpy.typing import ArrayLike

from pixkiln._image import Image, PathLike

{typed_dictionary("PageOptions", "clean_page")}
{typed_dictionary("ScanOptions", "scan", "PageOptions", "clean_page")}
{typed_dictionary("VideoOptions", "video")}
{typed_dictionary("BlendOptions", "blend")}
{typed_dictionary("FuseOptions", "fuse")}

class _CleanPageTuple(NamedTuple):
    image: Image
{facts}

class CleanPage(_CleanPageTuple):
    """A page and what was found out about it. Unpacking leaves out the attributes below."""

{attributes}

class _ScannedPageTuple(NamedTuple):
    file: Path
    page: int
{facts}
    error: str | None

class ScannedPage(_ScannedPageTuple):
    """A line of `pixkiln scan --report`. Pages count from 1. Unpacking leaves out the attributes below."""

{attributes}
'''


def image_names(operation: "_core._Operation") -> list[str]:
    """One for each image of the example: the name of its input, or for those of a list a, b and so on."""
    names = [
        each["name"] for each in operation["inputs"] if each["name"] not in operation["example_settings"]
    ]
    if operation["inputs"][-1]["kind"] == "list":
        names[-1:] = "abcdefgh"[: len(operation["example_images"]) - len(names) + 1]
    return ["other" if name == "value" else name for name in names]


def example_command(operation: "_core._Operation") -> str:
    files = [f"{name}.tif" for name in image_names(operation)]
    given = operation["example_settings"]
    first, *others = files
    settings = []
    for number, declared in enumerate(operation["inputs"]):
        name = declared["name"]
        if name in given:
            settings.append(f"{name}={given[name]}")
        elif declared["kind"] == "list":
            listed = ",".join(others)
            settings += [f"{name}=({listed})"] if others else []
        elif number > 0:
            settings.append(f"{name if declared['default'] is None else 'file'}={others.pop(0)}")
    settings += [
        f"{each['name']}={given[each['name']]}" for each in operation["options"] if each["name"] in given
    ]
    step = f"{operation['name']}:{','.join(settings)}".removesuffix(":")
    return f"pixkiln run {first} {shlex.quote(step)} -o out.tif"


def example_call(operation: "_core._Operation") -> str:
    names, given = image_names(operation), operation["example_settings"]
    arguments = []
    for declared in operation["inputs"]:
        if declared["kind"] == "list":
            arguments.append(", ".join(names) if declared["spread"] else f"[{', '.join(names)}]")
        else:
            arguments.append(given.get(declared["name"]) or names.pop(0))
    for option in operation["options"]:
        if option["name"] in given:
            arguments.append(
                f"{option['name']}={value_of(option, given[option['name']])!r}".replace("'", '"')
            )
    return f"pk.{operation['name']}({', '.join(arguments)})"


def reference_entry(operation: "_core._Operation") -> str:
    lines = [f"## {operation['name']}\n", operation["help"] + "\n"]
    lines += ["| Name | Takes | Default | Meaning |", "|---|---|---|---|"]
    for declared in operation["inputs"]:
        takes = {"image": "An image", "operand": "A number, or an image", "list": "Images"}[declared["kind"]]
        types = "any type" if declared["types"] == ALL_TYPES else declared["types"]
        default = "" if declared["default"] is None else f"{declared['default']:g}"
        lines.append(f"| `{declared['name']}` | {takes} of {types} | {default} | {declared['help']} |")
    for option in operation["options"]:
        takes = ", ".join(option["choices"]) or option["range"] or option["kind"]
        lines.append(f"| `{option['name']}` | {takes} | {option['default']} | {option['help']} |")
    lines.append("")
    if [is_list for _, _, is_list in operation["outputs"]] == [False]:
        lines.append(f"    {example_command(operation)}")
    return "\n".join([*lines, f"    {example_call(operation)}\n"])


def reference() -> str:
    operations = _core.operations()
    index = ", ".join(f"[{each['name']}](#{each['name']})" for each in operations)
    wrapped = "\n".join(textwrap.wrap(index, 115))
    return "\n".join([INTRODUCTION, wrapped + "\n", *map(reference_entry, operations)])


def tidied(path: str, source: str) -> str:
    """Formatted, and without the imports that no declaration needs."""
    for command in (["check", "--select", "F401,I", "--fix-only", "--quiet"], ["format"]):
        ruff = [str(ROOT / "build/tools/bin/ruff"), *command, "--no-cache", "--stdin-filename", path]
        source = subprocess.run(
            ruff, input=source, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT
        ).stdout
    return source


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    only_check = parser.parse_args().check
    sources = {"python/pixkiln/_operations.pyi": stub(), "python/pixkiln/_job_types.py": job_types()}
    files = {path: tidied(path, source) for path, source in sources.items()} | {
        "docs/operations.md": reference()
    }
    stale = [path for path, text in files.items() if (ROOT / path).read_text() != text]
    for path in stale:
        if only_check:
            print(f"{path} is stale; run scripts/generate", file=sys.stderr)
        else:
            (ROOT / path).write_text(files[path])
            print(f"Wrote {path}")
    return 1 if stale and only_check else 0


if __name__ == "__main__":
    sys.exit(main())
