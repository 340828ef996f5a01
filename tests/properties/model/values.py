"""Text, lists and records, the obvious way: as Python's own, which frees them itself."""

from collections import ChainMap, defaultdict
from copy import deepcopy

from tests.properties import tree
from tests.properties import value_tree as nodes
from tests.properties.model.evaluator import Evaluator, Frame, TooLong, wrap
from tests.properties.model.legacy import Legacy
from tests.properties.model.scopes import Scopes

LONGEST = 300


class Record:
    def __init__(self, name, fields):
        self.name, self.fields = name, fields


def blank(kind):
    return [] if kind.startswith("[") else {"number": 0, "text": ""}.get(kind)


def shown(value):
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, Record):
        fields = (f"{name} = {shown(each)}" for name, each in value.fields.items())
        return f"{value.name}({', '.join(fields)})"
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return "none" if value is None else str(value)


def unshared(value):
    if isinstance(value, Record):
        return Record(value.name, {name: unshared(each) for name, each in value.fields.items()})
    return [*map(unshared, value)] if isinstance(value, list) else value


def plus(left, right):
    return f"{left}{right}" if str in (type(left), type(right)) else wrap(left + right)


def insert(items, index, value):
    if index != len(items):
        items[index]
    items.insert(index, value)
    return len(items)


def list_of(count, value):
    if count < 0:
        raise IndexError
    return [unshared(value) for _ in range(count)]


def part_of(text, first, count):
    first += len(text) if first < 0 else 0
    return "".join(each for at, each in enumerate(text) if first <= at < first + count)


def find(within, sought):
    if isinstance(within, str):
        return within.find(sought)
    return within.index(sought) if sought in within else -1


def copy_of(value):
    if isinstance(value, Record):
        return Record(value.name, dict(value.fields))
    return None if value is None else list(value)


FUNCTIONS = {
    "length": len,
    "append": lambda items, value: insert(items, len(items), value),
    "insert": insert,
    "remove at": list.pop,
    "sort": lambda items: items.sort() or 0,
    "list of": list_of,
    "part of": part_of,
    "find": find,
    "copy of": copy_of,
}


class ValueEvaluator(Evaluator):
    def call(self, name, arguments, calls):
        script = self.scripts[name]
        own = {each: blank(nodes.kind_of(each)) for each in script.variables}
        own |= dict(zip(script.parameters, arguments, strict=False))
        frame = Frame(name, script, script.body, ChainMap(own), calls)
        frame.result = script.result and blank(script.result)
        return self.run(frame)

    def statement(self, node, frame):
        if not isinstance(node, nodes.ForEach):
            return (yield from super().statement(node, frame))
        # Python's own iterator looks at the length each time round, too.
        for item in (yield from self.value(node.items, frame)):
            self.home(node.variable, frame)[node.variable] = item
            if (yield from self.block(node.body, frame)) == "break":
                break

    def value(self, node, frame):
        value = yield from self._value(node, frame)
        if len(shown(value)) > LONGEST:
            raise TooLong
        return value

    def _value(self, node, frame):
        match node:
            case "none":
                return None
            case list() | Record() | None:
                # The arguments of a paused script have been worked out already.
                return node
            case nodes.Text(text):
                return text
            case nodes.Items(items):
                return (yield from self.values(items, frame))
            case tree.Operation(left, "+" | "==" | "<>" as word, right):
                left, right = yield from self.values((left, right), frame)
                return plus(left, right) if word == "+" else int((left == right) == (word == "=="))
            case tree.Assign(name, word, value):
                given, home = (yield from self.value(value, frame)), self.home(name, frame)
                home[name] = given if word == ":=" else plus(home[name], given)
                return home[name]
            case nodes.SetString(id, text):
                id, self.host.strings[id] = yield from self.values((id, text), frame)
                return id
            case nodes.Part(whole, key, kind):
                given = yield from self.values((whole, key), frame)
                return self._attempt(kind, _read, *given)
            case nodes.Store(nodes.Part(whole, key, kind), word, value):
                given = yield from self.values((whole, key, value), frame)
                return self._attempt(kind, _write, word, *given)
            case nodes.Function(name, arguments, kind):
                given = yield from self.values(arguments, frame)
                if name in nodes.RECORDS:
                    fields = {it: deepcopy(value) for it, (_, value) in nodes.RECORDS[name].items()}
                    return Record(name, fields | dict(zip(fields, given, strict=False)))
                if name == "text of string":
                    return self.host.strings[given[0]]
                return self._attempt(kind, FUNCTIONS[name], *given)
        return (yield from super().value(node, frame))

    def _attempt(self, kind, function, *arguments):
        try:
            return function(*arguments)
        except (IndexError, TypeError):
            self.host.errors += 1
            return blank(kind)


def _parts(whole):
    return whole.fields if isinstance(whole, Record) else whole


def _read(whole, key):
    return _parts(whole)[key]


def _write(word, whole, key, value):
    _parts(whole)[key] = value if word == ":=" else plus(_read(whole, key), value)
    return _read(whole, key)


class WithValues:
    """For either mode."""

    def __init__(self, program):
        super().__init__(program)
        after_each_call = self.evaluator.after_each_call
        self.evaluator = ValueEvaluator(program, self, most_passes=300)
        self.evaluator.after_each_call = after_each_call

    def begin(self, raised, map=0, globals=()):
        self.strings = defaultdict(str)
        blanks = {name: blank(nodes.kind_of(name)) for name in nodes.GLOBALS}
        super().begin(raised, map, blanks | deepcopy(dict(globals)))

    def do_save_in_slot(self, slot):
        self.saves[slot] = self.map, deepcopy(self.evaluator.globals)

    def do_say(self, value):
        self.traces.append((self.tick, f"x = {shown(value)}"))

    def do_trace(self, text):
        self.traces.append((self.tick, text))

    def do_string_length(self, text):
        return len(text)

    def do_string_equal(self, first, second):
        return len({it if isinstance(it, str) else self.strings[it] for it in (first, second)}) == 1


class MultitaskingWithValues(WithValues, Scopes):
    pass


class LegacyWithValues(WithValues, Legacy):
    pass
