"""Makes a function of each declared operation."""

import ast
import inspect
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Any

from pixkiln import _core
from pixkiln._image import INDEX_OF, OPERATIONS, Image, apply, combine, natives, wrapped
from pixkiln._operands import TAKES_OPERANDS

_ANNOTATIONS = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "path": "PathLike",
    "matrix": "ArrayLike",
    "image": "ImageLike",
    "operand": "Operand",
}


def value_of(option: "_core._Option", text: str) -> object:
    """The Python value for what would be typed on the command line."""
    kind = option["kind"]
    if kind == "flag":
        return text == "true"
    if kind == "number":
        return float(text)
    if kind == "integer" or (kind == "choice" and text.isdigit()):
        return int(text)
    if kind == "pairs":
        return {key: float(value) for key, value in (pair.split("=") for pair in text[1:-1].split(","))}
    return ast.literal_eval(text.replace("(", "[").replace(")", "]")) if kind in ("list", "matrix") else text


def annotation_of(option: "_core._Option") -> str:
    if option["annotation"]:
        return option["annotation"]
    if option["choices"]:
        return f"Literal{[value_of(option, choice) for choice in option['choices']]}"
    return _ANNOTATIONS.get(option["kind"], "str")


def _is_required(option: "_core._Option") -> bool:
    """A matrix without a default follows the image, as in warp(image, matrix)."""
    return option["kind"] == "matrix" and not option["default"] and not option["optional"]


def _keyword(option: "_core._Option") -> Parameter:
    if _is_required(option):
        return Parameter(option["name"], Parameter.POSITIONAL_OR_KEYWORD, annotation=annotation_of(option))
    default = value_of(option, option["default"]) if option["default"] else None
    annotation = annotation_of(option) + (" | None" if default is None else "")
    return Parameter(option["name"], Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _positional(declared: "_core._Input") -> Parameter:
    if declared["spread"]:
        return Parameter(declared["name"], Parameter.VAR_POSITIONAL, annotation="ImageLike")
    return Parameter(
        declared["name"],
        Parameter.POSITIONAL_OR_KEYWORD,
        default=Parameter.empty if declared["default"] is None else declared["default"],
        annotation=_ANNOTATIONS.get(declared["kind"], "Sequence[ImageLike]"),
    )


def _result_annotation(outputs: list[tuple[str, str, bool]]) -> str:
    if any(is_list for _, _, is_list in outputs):
        return "list[Image]"
    return "Image" if len(outputs) == 1 else f"tuple[{', '.join(['Image'] * len(outputs))}]"


def _of_one_image(index: int) -> Callable[..., Image]:
    def function(image: object, **options: object) -> Image:
        return apply(OPERATIONS[index]["name"], image, options)

    return function


def _of_image_and_matrix(index: int, name: str) -> Callable[..., Image]:
    def function(image: object, *matrix: object, **options: object) -> Image:
        if len(matrix) + (name in options) != 1:
            raise TypeError(f"{OPERATIONS[index]['name']}() takes an image, its {name}, and then keywords")
        if matrix:
            options[name] = matrix[0]
        return apply(OPERATIONS[index]["name"], image, options)

    return function


def _of_any_inputs(index: int, inputs: list["_core._Input"], result: str) -> Callable[..., Any]:
    """Signature.bind() would take longer than all the rest of a call."""
    name, last = OPERATIONS[index]["name"], inputs[-1]

    def gather(given: tuple[Any, ...], options: dict[str, Any]) -> list[Any]:
        if len(given) > len(inputs):
            raise TypeError(f"{name}() takes {len(inputs)} inputs; give its options as keywords")
        values = list(given)
        for declared in inputs[len(given) :]:
            values.append(options.pop(declared["name"], declared["default"]))
            if values[-1] is None:
                raise TypeError(f"{name}() is missing its input '{declared['name']}'")
        return [*values[:-1], *values[-1]] if last["kind"] == "list" else values

    def function(*given: object, **options: object) -> Any:
        values = given if last["spread"] else gather(given, options)
        if TAKES_OPERANDS[index]:
            return combine(index, values, options)
        made = _core.apply(index, natives(*values), options)
        if result == "Image":
            return wrapped(made[0])
        return list(map(wrapped, made)) if result == "list[Image]" else tuple(map(wrapped, made))

    return function


def _docstring(operation: "_core._Operation") -> str:
    lines = [operation["help"], ""]
    for declared in operation["inputs"]:
        takes = f"{'A number, or an image of' if declared['kind'] == 'operand' else 'Of'} {declared['types']}"
        lines.append(f"{declared['name']}: {'. '.join(filter(None, [declared['help'], takes]))}.")
    lines += [f"{option['name']}: {option['help']}." for option in operation["options"]]
    return "\n".join(lines)


def _function(index: int, operation: "_core._Operation") -> Callable[..., Any]:
    inputs, result = operation["inputs"], _result_annotation(operation["outputs"])
    is_plain = [(each["name"], each["kind"]) for each in inputs] == [("image", "image")] and result == "Image"
    function = _of_one_image(index) if is_plain else _of_any_inputs(index, inputs, result)
    if is_plain and operation["options"] and _is_required(operation["options"][0]):
        function = _of_image_and_matrix(index, operation["options"][0]["name"])
    function.__name__ = function.__qualname__ = operation["name"]
    function.__module__ = "pixkiln"
    function.__doc__ = _docstring(operation)
    parameters = [*map(_positional, inputs), *map(_keyword, operation["options"])]
    vars(function)["__signature__"] = inspect.Signature(parameters, return_annotation=result)
    return function


FUNCTIONS = {operation["name"]: _function(index, operation) for index, operation in enumerate(OPERATIONS)}


def declared_reach(function: Callable[..., Any], keywords: Mapping[str, object]) -> tuple[int, int] | None:
    """How many rows and columns away a pixel of the result looks. None unless it is declared to be near."""
    name = getattr(function, "__name__", "")
    if FUNCTIONS.get(name) is not function:
        return None
    inputs = {declared["name"] for declared in OPERATIONS[INDEX_OF[name]]["inputs"]}
    return _core.reach(INDEX_OF[name], {key: value for key, value in keywords.items() if key not in inputs})
