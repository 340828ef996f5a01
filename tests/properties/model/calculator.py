"""A host for the evaluator that has no game: only globals by number, strings and slices."""

from collections import defaultdict

from tests.properties import tree
from tests.properties.model.evaluator import Evaluator, TooLong


class Refused(Exception):
    """A command was given a bad argument, and so gives 0."""


def require(condition):
    if not condition:
        raise Refused


class Calculator:
    """Each command is the method of the same name."""

    def __init__(self, program, most_passes):
        self.evaluator = Evaluator(program, self, most_passes)
        self.tick = self.errors = self.slices_made = 0
        self.traces = []
        self.strings = defaultdict(str)
        self.slices = {}

    def play(self):
        for _ in self.evaluator.call("main", [], []):
            self.tick += 1
        return self

    def command(self, name, arguments):
        if name == "wait":
            yield from range(arguments[0])
            return 0
        name = {"$=": "set string", "$+": "append string"}.get(name, name)
        try:
            return int(getattr(self, name.replace(" ", "_"))(*arguments) or 0)
        except Refused:
            self.errors += 1
            return 0

    def say(self, at, value):
        self.traces.append((self.tick, f"at = {at}, value = {value}"))

    # Globals

    def global_name(self, id):
        require(0 <= id <= 50000)
        return tree.GLOBALS[id] if id < len(tree.GLOBALS) else id

    def read_global(self, id):
        return self.evaluator.globals.get(self.global_name(id), 0)

    def write_global(self, id, value):
        self.evaluator.globals[self.global_name(id)] = value

    # Strings

    def text(self, id):
        require(0 <= id <= 255)
        return self.strings[id]

    def trace(self, id):
        self.traces.append((self.tick, self.text(id)))

    def set_string(self, id, text):
        self.text(id)
        if len(text) > 10_000:
            raise TooLong
        self.strings[id] = text
        return id

    def append_string(self, id, text):
        return self.set_string(id, self.text(id) + text)

    def clear_string(self, id):
        self.set_string(id, "")

    def copy_string(self, id, source):
        self.set_string(id, self.text(source))

    def concatenate_strings(self, id, source):
        return self.string_length(self.append_string(id, self.text(source)))

    def append_number(self, id, number):
        return self.string_length(self.append_string(id, str(number)))

    def append_ascii(self, id, code):
        self.text(id)
        return self.string_length(self.append_string(id, chr(code))) if code in range(256) else 0

    def string_length(self, id):
        return len(self.text(id))

    def string_equal(self, id, other):
        return self.text(id) == self.text(other)

    def ascii_from_string(self, id, position):
        return dict(enumerate(map(ord, self.text(id)), 1)).get(position)

    def replace_char(self, id, position, code):
        letters = enumerate(self.text(id), 1)
        if code in range(256):
            self.strings[id] = "".join(chr(code) if at == position else it for at, it in letters)

    def delete_char(self, id, position):
        self.strings[id] = "".join(it for at, it in enumerate(self.text(id), 1) if at != position)

    # Slices

    def slice(self, handle):
        require(handle in self.slices)
        return self.slices[handle]

    def create_container(self):
        self.slices_made += 1
        self.slices[self.slices_made] = {"parent": None, "x": 0, "y": 0, "extra": [0, 0, 0]}
        return self.slices_made

    def free_slice(self, handle):
        self.slices.pop(handle, None)

    def slice_is_valid(self, handle):
        return handle in self.slices

    def set_parent(self, handle, parent):
        self.slice(handle)["parent"] = parent
        self.slices[handle] = self.slices.pop(handle)

    def children(self, parent):
        return [handle for handle, slice in self.slices.items() if slice["parent"] == parent] + [0]

    def first_child(self, handle):
        return self.children(handle)[0]

    def next_sibling(self, handle):
        siblings = self.children(self.slice(handle)["parent"])
        return siblings[siblings.index(handle) + 1]

    def slice_x(self, handle):
        return self.slice(handle)["x"]

    def slice_y(self, handle):
        return self.slice(handle)["y"]

    def set_slice_x(self, handle, x):
        self.slice(handle)["x"] = x

    def set_slice_y(self, handle, y):
        self.slice(handle)["y"] = y

    def put_slice(self, handle, x, y):
        self.slice(handle).update(x=x, y=y)

    def extra_with(self, handle, index):
        extra = self.slice(handle)["extra"]
        require(-len(extra) <= index < len(extra))
        return extra

    def get_extra(self, handle, index):
        return self.extra_with(handle, index)[index]

    def set_extra(self, handle, index, value):
        self.extra_with(handle, index)[index] = value

    get_slice_extra, set_slice_extra = get_extra, set_extra

    def extra_length(self, handle):
        return len(self.slice(handle)["extra"])

    def append_extra(self, handle, value):
        self.slice(handle)["extra"].append(value)
        return self.extra_length(handle)

    def resize_extra(self, handle, length):
        slice = self.slice(handle)
        require(length >= 0)
        slice["extra"] = (slice["extra"] + [0] * length)[:length]
