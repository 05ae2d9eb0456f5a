"""Makes a function of each operation in the catalog. `python -m pixkiln._catalog` prints their stub."""

import inspect
from collections.abc import Callable
from inspect import Parameter

from pixkiln import _core, _several
from pixkiln._image import Image, apply, combine


def _value(text: str, kind: str) -> object:
    if kind == "number":
        return float(text) if text else None
    return int(text) if kind == "integer" or (kind == "choice" and text.isdigit()) else text


def _parameter(name: str, kind: str, default: str, choices: list[str]) -> Parameter:
    literal = f"Literal{[_value(choice, kind) for choice in choices]}"
    annotation = {"integer": "int", "number": "float", "text": "str"}.get(kind, literal)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=_value(default, kind), annotation=annotation)


def _of_one_image(name: str, keywords: list[Parameter]) -> tuple[Callable[..., Image], list[Parameter]]:
    known = {keyword.name for keyword in keywords}

    def function(image: object, **settings: object) -> Image:
        if not known.issuperset(settings):
            raise TypeError(
                f"{name}() takes {sorted(known) or 'no options'}, not {sorted(settings.keys() - known)}"
            )
        return apply(name, image, settings)

    return function, [Parameter("image", Parameter.POSITIONAL_OR_KEYWORD, annotation="ImageLike"), *keywords]


def _of_two_operands(name: str, second: Parameter) -> tuple[Callable[..., Image], list[Parameter]]:
    def function(image: object, value: object = second.default) -> Image:
        return combine(name, image, value)

    first = Parameter("image", Parameter.POSITIONAL_OR_KEYWORD, annotation="Operand")
    return function, [first, first.replace(name=second.name, default=second.default)]


def functions() -> dict[str, Callable[..., Image]]:
    """All but those that _several.py has, which take more than the catalog can say."""
    made = {}
    for name, summary, parameters in _core.operations():
        if hasattr(_several, name):
            continue
        keywords = [_parameter(key, kind, default, choices) for key, _, kind, default, choices in parameters]
        if _core.takes_two(name):
            function, listed = _of_two_operands(name, keywords[0])
            details = ["Either operand may be a number or an image."]
        else:
            function, listed = _of_one_image(name, keywords)
            details = [f"{key}: {meaning}." for key, meaning, *_ in parameters]
        function.__name__ = function.__qualname__ = name
        function.__module__ = "pixkiln"
        function.__doc__ = "\n".join([summary, "", *details]).strip()
        vars(function)["__signature__"] = inspect.Signature(listed, return_annotation="Image")
        made[name] = function
    return made


def stub() -> str:
    lines = [
        "# Written by `python -m pixkiln._catalog`, and formatted by ruff.",
        "from typing import Literal\n",
        "from pixkiln._image import Image, ImageLike, Operand\n",
        f"__all__ = {sorted(functions())}\n",
    ]
    for name, function in functions().items():
        listed = []
        for each in inspect.signature(function).parameters.values():
            if each.kind is Parameter.KEYWORD_ONLY and "*" not in listed:
                listed.append("*")
            listed.append(
                f"{each.name}: {each.annotation}"
                + ("" if each.default is each.empty else f" = {each.default!r}")
            )
        lines.append(f"def {name}({', '.join(listed)}) -> Image: ...")
    return "\n".join(lines)


if __name__ == "__main__":
    print(stub())
