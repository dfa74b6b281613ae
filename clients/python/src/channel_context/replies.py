"""Turns reply bodies into models, by the models' own types. A ValueError names the field and never quotes the body."""

import json
import re
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from datetime import datetime, timezone
from functools import cache
from types import NoneType
from typing import Annotated, Any, TypeVar, get_args, get_origin

T = TypeVar("T")

_MAX_SAFE_INTEGER = 2**53 - 1
_TIME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(?:Z|([+-]\d\d:\d\d))", re.ASCII)
_KINDS: dict[type, str] = {str: "a string", bool: "true or false", list: "a list", dict: "an object"}


def read(model: type[T], body: bytes) -> T:
    """Fields that a later release adds are ignored. One with a default may be null or missing."""
    if model is NoneType:
        # A proxy's sign-in page also says 200, and must not pass for a removal.
        if body:
            raise ValueError("it should be empty")
        return model()
    try:
        value = json.loads(body.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    return _model(model, value, "the reply")


@cache
def _wire_name(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def _model(model: type[T], value: object, name: str) -> T:
    given, values = _checked(dict, value, name), {}
    for field in fields(model):  # type: ignore[arg-type]
        key = _wire_name(field.name)
        item = field.metadata.get("if_null") if given.get(key) is None else given[key]
        if item is not None or field.default is MISSING:
            values[field.name] = _value(field.type, item, key)
    return model(**values)


def _value(kind: Any, value: object, name: str) -> object:
    if kind in _KINDS:
        return _checked(kind, value, name)
    if kind is int:
        return _count(value, name, least=0)
    if kind is datetime:
        return _time(value, name)
    if isinstance(kind, type) and is_dataclass(kind):
        return _model(kind, value, name)
    origin, (first, second) = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _count(value, name, least=second)
    if origin is tuple:
        return tuple(_value(first, item, f"an item of {name}") for item in _checked(list, value, name))
    if origin is Mapping:
        return {key: _value(second, item, name) for key, item in _checked(dict, value, name).items()}
    assert second is NoneType, f"no reader for {kind}"
    if value is None:
        return None
    # One sender's wild clock (datetime has no year 0) must not make the whole window unreadable.
    return _parse_time(_checked(str, value, name)) if first is datetime else _value(first, value, name)


def _checked(kind: type[T], value: object, name: str) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"{name} is not {_KINDS[kind]}")
    return value


def _count(value: object, name: str, least: int) -> int:
    # isinstance would let True pass for 1.
    if type(value) is not int or not least <= value <= _MAX_SAFE_INTEGER:
        raise ValueError(f"{name} is not a whole number from {least} up")
    return value


def _time(value: object, name: str) -> datetime:
    moment = _parse_time(value) if isinstance(value, str) else None
    if moment is None:
        raise ValueError(f"{name} is not a time")
    return moment


def _parse_time(text: str) -> datetime | None:
    match = _TIME.fullmatch(text)
    if match is None:
        return None
    # Python 3.10's fromisoformat takes neither Z nor a fraction of other than 3 or 6 digits.
    seconds, fraction, offset = match.groups("")
    try:
        return datetime.fromisoformat(f"{seconds}.{fraction:0<6.6}{offset or '+00:00'}").astimezone(timezone.utc)
    except (ValueError, OverflowError):
        return None
