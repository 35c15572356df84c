"""Reads a TOML file that staff wrote, and says where it is wrong."""

import json
from pathlib import Path
from typing import Any

import fastjsonschema
import tomli

from autograder.errors import StaffError


def read_toml(path: Path, schema: dict[str, Any]) -> dict[str, Any]:
    """Raises StaffError, with the file and the key or line, unless it fits the JSON Schema."""
    try:
        table = tomli.loads(path.read_text("utf-8-sig"))
        # The schema knows JSON's types only, so it is shown dates as strings.
        table = json.loads(
            json.dumps(table, default=lambda moment: moment.isoformat(), allow_nan=False)
        )
        fastjsonschema.validate(schema, table)
    except OSError as error:
        raise StaffError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise StaffError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except fastjsonschema.JsonSchemaValueException as error:
        raise StaffError(f"{path}: {_schema_complaint(error)}") from error
    except ValueError as error:
        raise StaffError(f"{path}: {error}") from error
    return dict(table)


def _schema_complaint(error: Any) -> str:
    key = error.name.removeprefix("data").lstrip(".") or "the top level"
    if error.rule == "additionalProperties":
        known = error.definition["properties"]
        unknown = next(name for name in error.value if name not in known)
        return f"unknown key `{unknown}` in {key}; the keys there are {', '.join(known)}"
    if error.rule == "propertyNames":
        return (
            f"a name in {key} is not allowed; use lower-case letters, digits and _, and not `all`"
        )
    return f"{key}{error.message.removeprefix(error.name)}"
