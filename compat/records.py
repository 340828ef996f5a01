"""`@record`: a dataclass with slots that costs almost nothing until its first instance is made.

`dataclasses` takes most of a millisecond for each class, which was a third of the time that
`hspeak run` took to start. Its own functions work on a record too.
"""

from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

_REQUIRED: Any = object()


class _Field:
    def __init__(self, default: object, factory: object, init: bool, kw_only: bool) -> None:
        self.default, self.factory, self.init, self.kw_only = default, factory, init, kw_only


def field(
    *,
    default: object = _REQUIRED,
    default_factory: Callable[[], object] | None = None,
    init: bool = True,
    kw_only: bool = False,
) -> Any:
    return _Field(default, default_factory, init, kw_only)


@dataclass_transform(field_specifiers=(field,))
def record(*, eq: bool = True) -> Callable[[type[T]], type[T]]:
    """With `eq` false, two are equal only if they are the same one, and can be keys."""

    def declare(cls: type[T]) -> type[T]:
        body = {key: value for key, value in vars(cls).items() if key not in _REMADE}
        given = {name: body.pop(name, _REQUIRED) for name in body.get("__annotations__", ())}
        fields = getattr(cls, "_record_fields", {}) | {
            name: value if isinstance(value, _Field) else field(default=value)
            for name, value in given.items()
        }
        body.setdefault("__repr__", _describe)
        body |= {"__eq__": _equal, "__hash__": None} if eq else {}
        body |= {
            "__qualname__": cls.__qualname__,
            "__slots__": tuple(name for name in given if not hasattr(cls.__base__, name)),
            "__match_args__": tuple(fields),
            "__dataclass_fields__": _StandardFields(),
            "_record_fields": fields,
        }
        made: Any = type(cls.__name__, cls.__bases__, body)

        def first_init(self: T, /, *arguments: object, **keywords: object) -> None:
            made.__init__ = _write_init(made)
            made.__init__(self, *arguments, **keywords)

        made.__init__ = first_init
        return made  # type: ignore[no-any-return]

    return declare


_REMADE = ("__dict__", "__weakref__")


def field_names(cls: type) -> list[str]:
    return list(vars(cls)["_record_fields"])


def fill_in_defaults(instance: object) -> None:
    """For a record that was made without its `__init__`."""
    for name, each in getattr(instance, "_record_fields", {}).items():
        if each.factory or each.default is not _REQUIRED:
            setattr(instance, name, each.factory() if each.factory else each.default)


def replace(original: T, /, **changes: Any) -> T:
    """A copy, with some fields changed."""
    copy = object.__new__(type(original))
    for name, value in (_values(original) | changes).items():
        setattr(copy, name, value)
    return copy


def _values(instance: Any) -> dict[str, object]:
    return {name: getattr(instance, name) for name in instance._record_fields}


def _equal(one: object, other: object) -> bool:
    return type(one) is type(other) and _values(one) == _values(other)


def _describe(instance: object) -> str:
    """Other records are only named, since they can refer to one another without end."""
    shown = (
        f"{name}={value!r}"
        for name, value in _values(instance).items()
        if isinstance(value, (int, float, str))
    )
    return f"{type(instance).__name__}({', '.join(shown)})"


def _write_init(cls: Any) -> Any:
    names: dict[str, Any] = {"_REQUIRED": _REQUIRED}
    positional, keyword, lines = ["_self"], list[str](), []
    for name, each in cls._record_fields.items():
        names[f"_for_{name}"] = each.factory or each.default
        default = (
            "=_REQUIRED" if each.factory else f"=_for_{name}" * (each.default is not _REQUIRED)
        )
        value = f"_for_{name}() if {name} is _REQUIRED else {name}" if each.factory else name
        if each.init:
            (keyword if each.kw_only else positional).append(name + default)
            lines.append(f"_self.{name} = {value}")
    lines += ["_self.__post_init__()"] * hasattr(cls, "__post_init__")
    parameters = ", ".join(positional + ["*"] * bool(keyword) + keyword)
    exec(f"def __init__({parameters}): {'; '.join(lines) or 'pass'}", names)
    return names["__init__"]


class _StandardFields:
    def __get__(self, instance: object, cls: Any) -> object:
        import dataclasses

        fields = cls._record_fields.items()
        listed = [(name, object, dataclasses.field(init=each.init)) for name, each in fields]
        return dataclasses.make_dataclass(cls.__name__, listed).__dataclass_fields__  # type: ignore[attr-defined]
