"""What was recorded of the release, for the tests."""

import json
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
FILES = HERE / "files"
NAMES = json.loads((HERE / "names.json").read_text())
CORRECTIONS = tomllib.loads((HERE / "corrections.toml").read_text())["correction"]
CORRECTED_DEFAULTS = {name for correction in CORRECTIONS for name in correction.get("defaults", [])}
