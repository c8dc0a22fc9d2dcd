"""Course text as authors write it: one string, or a mapping of languages."""

import re
from functools import cache
from typing import Any

from msgspec import inspect

from nearbayes.text import LANGUAGES, Text

_type_info = cache(inspect.type_info)
_LANGUAGE = re.compile(r"[a-z]{2}([-_]\w+)?")


def with_every_language(fields: Any, kind: type) -> Any:
    """Return the fields of a `kind`, with each text's missing languages taken from what it has."""
    return _filled(fields, _type_info(kind))


def _filled(value: Any, kind: inspect.Type) -> Any:
    match kind, value:
        case inspect.StructType(cls=cls), _ if cls is Text:
            return _languages(value)
        case inspect.StructType(fields=fields), dict():
            kinds = {field.encode_name: field.type for field in fields}
            return {k: _filled(v, kinds[k]) if k in kinds else v for k, v in value.items()}
        case inspect.DictType(value_type=each), dict():
            return {key: _filled(item, each) for key, item in value.items()}
        case inspect.CollectionType(item_type=each), list():
            return [_filled(item, each) for item in value]
        case inspect.Metadata(type=inner), _:
            return _filled(value, inner)
        case inspect.UnionType(types=options), _:
            if not (isinstance(value, str) and any(type(o) is inspect.StrType for o in options)):
                for option in options:
                    value = _filled(value, option)
    return value


def _languages(value: Any) -> Any:
    if isinstance(value, str):
        return dict.fromkeys(LANGUAGES, value)
    if not (isinstance(value, dict) and value and all(_LANGUAGE.fullmatch(str(k)) for k in value)):
        return value  # msgspec says what is wrong with it
    given = {key[:2]: text for key, text in value.items() if text}
    fallback = given.get("en") or next(iter(given.values()), "")
    return {language: given.get(language, fallback) for language in LANGUAGES}
