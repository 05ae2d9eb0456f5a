"""Describes the public names of a build, in the form of names.json."""

import dataclasses
import inspect
import json
import re
import subprocess
import typing


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout + done.stderr


def operations():
    listed = json.loads(output_of("pixkiln", "ops", "--json"))["operations"]
    kept = ("type", "default", "minimum", "maximum", "choices")
    return {
        operation["name"]: {
            parameter["name"]: {key: parameter[key] for key in kept if key in parameter}
            for parameter in operation["parameters"]
        }
        for operation in listed
    }


def key_paths(value, path=""):
    """Such as `.platforms.devices.name`, for each key at any depth."""
    if isinstance(value, list):
        return set().union(*(key_paths(each, path) for each in value))
    if isinstance(value, dict):
        return set().union(*({f"{path}.{key}"} | key_paths(value[key], f"{path}.{key}") for key in value))
    return set()


def json_keys(call):
    done = subprocess.run(["pixkiln", *call.split(), "--json"], capture_output=True, check=True)
    return sorted(key_paths(json.loads(done.stdout)))


def choices(subcommand):
    """The names that `bench` or `selftest` offers in place of an unknown one."""
    return output_of("pixkiln", subcommand, "unknown").partition("one of ")[2].strip().split(", ")


def flags_in_help(*command):
    return sorted(set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", output_of(*command, "--help"))))


def included_by(header):
    """The public headers that a program gets with this one."""
    direct = re.findall(r'#include "pixkiln/(.+)"', header.read_text())
    return sorted(set(direct).union(*(included_by(header.parent / name) for name in direct)))


def parameters(function):
    """Each as its name, its kind and, if it has one, its default."""
    return [
        [each.name, each.kind.name.lower(), *([] if each.default is each.empty else [repr(each.default)])]
        for each in inspect.signature(function).parameters.values()
    ]


def describe(thing):
    if typing.is_typeddict(thing):
        return {"keys": list(thing.__annotations__)}
    if not isinstance(thing, type):
        return {"parameters": parameters(thing)} if inspect.isfunction(thing) else {}
    if issubclass(thing, tuple):
        return {"fields": list(thing._fields)}
    if issubclass(thing, BaseException):
        return {"bases": [base.__name__ for base in thing.__mro__[1:]]}
    if dataclasses.is_dataclass(thing):
        return {"parameters": parameters(thing)}
    return {}
