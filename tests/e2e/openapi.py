"""Holds what the server really sends against docs/openapi.json."""

import json
import re
from functools import cache

from harness import ROOT
from jsonschema import Draft202012Validator

DESCRIPTION = json.loads((ROOT / "docs/openapi.json").read_text())


def operations():
    """Each one by its method and its path, with * for a parameter."""
    return {
        (method.upper(), re.sub(r"\{\w+\}", "*", path)): operation
        for path, methods in DESCRIPTION["paths"].items()
        for method, operation in methods.items()
    }


def closed(node):
    """Clients must expect new fields, but the server may send none that is not described."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    return ({"additionalProperties": False} if "properties" in node else {}) | {
        key: closed(value) for key, value in node.items()
    }


@cache
def components():
    return closed(DESCRIPTION["components"])


def validate(schema, value):
    Draft202012Validator(closed(schema) | {"components": components()}).validate(value)


def check_reply(method, target, status, body):
    path = target.partition("?")[0]
    (operation,) = [
        operation
        for (its_method, pattern), operation in operations().items()
        if its_method == method and re.fullmatch(pattern.replace("*", "[^/]+"), path)
    ]
    response = operation["responses"][str(status) if status < 400 else "default"]
    if "$ref" in response:
        response = DESCRIPTION["components"]["responses"][response["$ref"].rpartition("/")[2]]
    validate(response["content"]["application/json"]["schema"], body)


def check_event(topic, data):
    validate(DESCRIPTION["paths"]["/api/events"]["get"]["x-events"][topic], data)
