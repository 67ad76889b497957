"""Describing routes that read and write msgspec structs, which FastAPI doesn't know."""

from typing import Any

import msgspec
from fastapi import FastAPI

from mustalah_services.gateway.replies import PROBLEM_TYPE, Problem

_SCHEMAS: dict[str, Any] = {}


def schema(kind: Any) -> dict[str, Any]:
    [described], components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    _SCHEMAS.update(components)
    return described


def answers(kind: Any, status: int = 200) -> dict[int | str, dict[str, Any]]:
    """Describe a JSON answer, for a route's `responses`."""
    return {status: {"content": {"application/json": {"schema": schema(kind)}}}}


def takes(kind: Any, **other_types: dict[str, Any]) -> dict[str, Any]:
    """Describe the body that a route reads itself, for its `openapi_extra`."""
    content = {"application/json": schema(kind), **other_types}
    return {"requestBody": {"required": True, "content": {name: {"schema": one} for name, one in content.items()}}}


def extend_description(app: FastAPI) -> None:
    """Add the structs' schemas, the key, and the one form that errors take."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        if app.openapi_schema:
            return app.openapi_schema
        spec = generate()
        refusal = {"description": "An error, with its cause.", "content": {PROBLEM_TYPE: {"schema": schema(Problem)}}}
        for path in spec["paths"].values():
            for operation in path.values():
                operation["responses"].pop("422", None)
                operation["responses"] |= {"4XX": refusal, "503": refusal}
        components = spec.setdefault("components", {})
        theirs = components.get("schemas", {})
        components["schemas"] = {name: one for name, one in theirs.items() if "ValidationError" not in name} | _SCHEMAS
        components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        spec["security"] = [{}, {"key": []}]
        return spec

    app.openapi = openapi  # type: ignore[method-assign]
