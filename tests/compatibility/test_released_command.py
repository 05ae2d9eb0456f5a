"""Scripts that call the released command keep working."""

import math
import shlex
import sys

import public_names
import pytest
from released import CORRECTED_DEFAULTS, HERE, NAMES

CALLS = [line for line in (HERE / "calls.txt").read_text().splitlines() if line and line[0] != "#"]
COMMON_FLAGS = ["--device", "--verbose", "--quiet", "--no-cache", "-h", "--help"]
ENBLEND_LISTINGS = ["globbing-algorithms", "gpu-info", "image-formats", "signature", "software-components"]


@pytest.mark.parametrize("call", CALLS)
def test_a_call_is_understood(pixkiln, call):
    subcommand, flags = call.split(" ", 1)
    assert "missing.tif" in pixkiln(f"{subcommand} missing.tif {flags}", status=1).stderr


@pytest.mark.parametrize(
    "call",
    ["--version", "blend -V", "blend --version", *(f"blend --show-{name}" for name in ENBLEND_LISTINGS)],
)
def test_a_call_prints_the_version(pixkiln, call):
    assert pixkiln(call).stdout.startswith("pixkiln ")


@pytest.mark.parametrize(
    "subcommand", ["scan", "video", "blend", "run", "devices", "ops", "bench", "selftest"]
)
def test_a_subcommand_has_the_common_flags(subcommand):
    assert set(public_names.flags_in_help("pixkiln", subcommand)) >= set(COMMON_FLAGS)


@pytest.mark.parametrize("subcommand", NAMES["choices"])
def test_benchmarks_and_checks_keep_their_names(subcommand):
    assert set(public_names.choices(subcommand)) >= set(NAMES["choices"][subcommand])


@pytest.mark.parametrize("call", NAMES["json"])
def test_json_keeps_its_keys(call):
    assert set(public_names.json_keys(call)) >= set(NAMES["json"][call])


def test_operations_keep_their_parameters_defaults_and_ranges():
    operations = public_names.operations()
    assert operations.keys() >= NAMES["operations"].keys()
    for operation, parameters in NAMES["operations"].items():
        assert operations[operation].keys() >= parameters.keys(), operation
        for parameter, released in parameters.items():
            name, today = f"{operation}.{parameter}", operations[operation][parameter]
            assert today["type"] == released["type"], name
            assert today.get("default") == released["default"] or name in CORRECTED_DEFAULTS, name
            assert today.get("minimum", -math.inf) <= released.get("minimum", -math.inf), name
            assert today.get("maximum", math.inf) >= released.get("maximum", math.inf), name
            assert set(today.get("choices", [])) >= set(released.get("choices", [])), name


def test_the_dask_command_keeps_its_flags():
    main = "from pixkiln._dask_command import main; main()"
    released = "-o --output --scheduler --report --threshold --deskew --no-deskew --dpi --remove-lines"
    flags = public_names.flags_in_help(sys.executable, "-c", main, "scan")
    assert set(flags) >= {*released.split(), "--keep-grey", "--skip-existing"}


def test_the_ocrmypdf_plugin_keeps_its_flags():
    flags = public_names.flags_in_help(sys.executable, *shlex.split("-m ocrmypdf --plugin pixkiln.ocrmypdf"))
    assert set(flags) >= {"--pixkiln-no-deskew", "--pixkiln-keep-background"}
