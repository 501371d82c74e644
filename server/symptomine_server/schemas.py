"""JSON schemas that every client accepts. Some fail on `$ref`, and some on unions with null."""

from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


def input_schema(model: type[BaseModel]) -> Schema:
    """Build a tool's input schema, in which an optional argument may be left out but not null."""
    schema = _inlined(model.model_json_schema())
    for field in schema["properties"].values():
        for option in field.pop("anyOf", []):
            if option.get("type") != "null":
                field.update(option)
        if field.get("default", "") is None:
            del field["default"]
        # A blank argument counts as left out, so its least length would only fill the catalogue.
        field.get("items", field).pop("minLength", None)
    required = schema.get("required", [])
    schema["properties"] = dict(
        sorted(schema["properties"].items(), key=lambda p: p[0] not in required)
    )
    return schema


def output_schema(model: type[BaseModel]) -> Schema:
    return _inlined(model.model_json_schema(mode="serialization"))


def _inlined(schema: Schema) -> Schema:
    definitions = schema.pop("$defs", {})

    def walk(node: Any) -> Any:
        if isinstance(node, list):
            return [walk(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]] | node
        # A "title" that is a string is pydantic's copy of a name. Any other is a field of that
        # name.
        return {
            key: walk(value)
            for key, value in node.items()
            if key != "$ref" and not (key == "title" and isinstance(value, str))
        }

    inlined: Schema = walk(schema)
    return inlined
