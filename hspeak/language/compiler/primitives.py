"""All that can be done to text, lists, records and fractions. docs/values.md has the rules."""

from enum import Enum, auto

from compat.base.kinds import FRACTION, NUMBER, TEXT, Simple


class Primitive(Enum):
    """One that fails is a script error: it changes nothing, and gives its kind's blank."""

    LIST = auto()
    #: Its copies share nothing, however deep.
    LIST_OF = auto()
    LENGTH = auto()
    ITEM = auto()
    SET_ITEM = auto()
    ADD_TO_ITEM = auto()
    APPEND = auto()
    INSERT = auto()
    REMOVE_AT = auto()
    RESIZE = auto()
    FIND = auto()
    SORT = auto()
    SHUFFLE = auto()
    COPY = auto()
    RECORD = auto()
    NONE = auto()
    EXISTS = auto()
    FIELD = auto()
    SET_FIELD = auto()
    ADD_TO_FIELD = auto()
    #: Of anything but numbers.
    EQUAL = auto()
    JOIN = auto()
    TO_TEXT = auto()
    CHARACTER = auto()
    PART_OF = auto()
    TEXT_OF_STRING = auto()
    TO_FRACTION = auto()
    #: An operator or a math function, on fractions.
    CALCULATE = auto()
    ROUND = auto()
    FLOOR = auto()


class Part(Enum):
    """In a signature: its one list, or an item of that."""

    LIST = auto()
    ITEM = auto()


Pattern = Simple | Part
_LIST, _ITEM = Part.LIST, Part.ITEM

#: The kinds of the operands, and then of the result. Others depend on a record, or on `op`.
SIGNATURES: dict[Primitive, tuple[Pattern, ...]] = {
    Primitive.LIST_OF: (NUMBER, _ITEM, _LIST),
    Primitive.LENGTH: (_LIST, NUMBER),
    Primitive.ITEM: (_LIST, NUMBER, _ITEM),
    Primitive.SET_ITEM: (_LIST, NUMBER, _ITEM, _ITEM),
    Primitive.ADD_TO_ITEM: (_LIST, NUMBER, _ITEM, _ITEM),
    Primitive.APPEND: (_LIST, _ITEM, NUMBER),
    Primitive.INSERT: (_LIST, NUMBER, _ITEM, NUMBER),
    Primitive.REMOVE_AT: (_LIST, NUMBER, _ITEM),
    Primitive.RESIZE: (_LIST, NUMBER, NUMBER),
    Primitive.FIND: (_LIST, _ITEM, NUMBER),
    Primitive.SORT: (_LIST, NUMBER),
    Primitive.SHUFFLE: (_LIST, NUMBER),
    Primitive.COPY: (_LIST, _LIST),
    Primitive.PART_OF: (TEXT, NUMBER, NUMBER, TEXT),
    Primitive.TEXT_OF_STRING: (NUMBER, TEXT),
    Primitive.ROUND: (FRACTION, NUMBER),
    Primitive.FLOOR: (FRACTION, NUMBER),
}

#: What some of those become if they are given text.
ON_TEXT: dict[Primitive, tuple[Primitive, tuple[Pattern, ...]]] = {
    Primitive.LENGTH: (Primitive.LENGTH, (TEXT, NUMBER)),
    Primitive.ITEM: (Primitive.CHARACTER, (TEXT, NUMBER, TEXT)),
    Primitive.FIND: (Primitive.FIND, (TEXT, TEXT, NUMBER)),
}

#: Those that change their first operand.
CHANGING = frozenset(
    {
        *(Primitive.SET_ITEM, Primitive.ADD_TO_ITEM, Primitive.SET_FIELD, Primitive.ADD_TO_FIELD),
        *(Primitive.APPEND, Primitive.INSERT, Primitive.REMOVE_AT, Primitive.RESIZE),
        *(Primitive.SORT, Primitive.SHUFFLE),
    }
)

#: By the names that scripts call them.
FUNCTIONS = {
    "list of": Primitive.LIST_OF,
    "length": Primitive.LENGTH,
    "append": Primitive.APPEND,
    "insert": Primitive.INSERT,
    "remove at": Primitive.REMOVE_AT,
    "find": Primitive.FIND,
    "sort": Primitive.SORT,
    "shuffle": Primitive.SHUFFLE,
    "copy of": Primitive.COPY,
    "part of": Primitive.PART_OF,
    "text of string": Primitive.TEXT_OF_STRING,
    "round": Primitive.ROUND,
    "floor": Primitive.FLOOR,
    "square root": Primitive.CALCULATE,
}

CREATE_ARRAY = "create array"
#: The other names that a Python host's scripts have for them.
ARRAY_FUNCTIONS = {
    CREATE_ARRAY: Primitive.LIST_OF,
    "array length": Primitive.LENGTH,
    "read array": Primitive.ITEM,
    "write array": Primitive.SET_ITEM,
    "resize array": Primitive.RESIZE,
    "append to array": Primitive.APPEND,
    # Nothing needs freeing, but its argument must still be a list.
    "free array": Primitive.LENGTH,
}
