"""Works out where garbage can be collected: where a value is made, or another script can run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from compat.base.kinds import NUMBER, TEXT, ListKind
from hspeak.language.compiler import tree
from hspeak.language.compiler.primitives import Primitive
from hspeak.language.compiler.symbols import Local, Op, ScriptSymbol, Variable
from hspeak.language.compiler.tree import Node, kind_of
from hspeak.language.scripts import closure, is_authors, nodes_of
from hspeak.targets.values import strings

_MAKING = {
    *(Primitive.LIST, Primitive.LIST_OF, Primitive.RECORD, Primitive.COPY),
    *(Primitive.APPEND, Primitive.INSERT, Primitive.JOIN, Primitive.TO_TEXT),
    *(Primitive.CHARACTER, Primitive.PART_OF, Primitive.TEXT_OF_STRING),
}
_SUMS = (Primitive.ADD_TO_ITEM, Primitive.ADD_TO_FIELD)


class Collecting:
    def __init__(self, scripts: Iterable[ScriptSymbol], spare_string: int) -> None:
        self._spare_string = spare_string
        self._scripts: set[ScriptSymbol] = set()
        self._known: dict[Node, bool] = {}
        callers: defaultdict[ScriptSymbol, set[ScriptSymbol]] = defaultdict(set)
        pending = []
        for script in scripts:
            for node in nodes_of(script.body):
                if isinstance(node, tree.Call) and isinstance(node.target, ScriptSymbol):
                    callers[node.target].add(script)
            pending += [script] * self.in_script(script)
        self._scripts = closure(pending, callers)
        self._known.clear()

    def in_script(self, script: ScriptSymbol) -> bool:
        makes_list = isinstance(script.result, ListKind) or bool(lists_to_make(script))
        return makes_list or self.during(script.body)

    def during(self, nodes: Iterable[Node]) -> bool:
        return any(map(self._in, nodes))

    def _in(self, node: Node) -> bool:
        if node not in self._known:
            self._known[node] = self._find(node)
        return self._known[node]

    def _find(self, node: Node) -> bool:
        inside = tree.children(node)
        match node:
            case tree.Text():
                return bool(node.value)
            case tree.NewScript():
                return True
            case tree.Assign(op=Op.INCREMENT) if node.variable.kind is TEXT:
                return True
            case tree.Apply(primitive=it) if it in _MAKING or (it in _SUMS and node.kind is TEXT):
                return True
            case tree.Call(target=target) if target.effect or target in self._scripts:
                return True
            case tree.Call() if self._takes_literals_as_they_are(node):
                inside = [each for each in inside if not isinstance(each, tree.Text)]
        return self.during(inside)

    def _takes_literals_as_they_are(self, call: tree.Call) -> bool:
        if strings.lent_texts(call):
            return strings.can_lend_in_place(call, self._spare_string)
        is_own = isinstance(call.target, ScriptSymbol) and is_authors(call.target)
        return not (is_own or strings.lists_values(call) or strings.compared_values(call))


def is_unchanged(node: Node, during: Sequence[Node]) -> bool:
    """Whether it reads a variable that will hold the same afterwards."""
    if not isinstance(node, tree.Read):
        return False
    is_private = isinstance(node.variable, Local) and not node.variable.shared
    for each in nodes_of(during):
        if tree.variable_of(each) is node.variable and not isinstance(each, tree.Read):
            return False
        if not is_private and (_stops(each) or _calls_script(each)):
            return False
    return True


def _calls_script(node: Node) -> bool:
    return isinstance(node, tree.Call) and isinstance(node.target, ScriptSymbol)


def _stops(node: Node) -> bool:
    is_call = isinstance(node, tree.Call) and bool(node.target.effect)
    return is_call or isinstance(node, tree.NewScript)


def holds_over_a_stop(block: tree.Block) -> bool:
    """Whether it may need a temporary variable to outlast another thread's turn."""
    for node in tree.walk(block):
        match node:
            case tree.Switch() if kind_of(node.subject) is TEXT:
                inside: Sequence[Node] = [it for case in node.cases for it in case.labels]
            case tree.Call() if any(kind_of(each) is not NUMBER for each in node.arguments):
                inside = node.arguments
            case tree.Assign(op=Op.INCREMENT) if node.variable.kind is TEXT:
                inside = [node.value]
            case tree.NewScript(paused=True, only_call=tree.Call(arguments=arguments)):
                inside = [node] * any(kind_of(each) is not NUMBER for each in arguments)
            case tree.Apply() | tree.ForEach():
                inside = tree.children(node)
            case _:
                continue
        if any(map(_stops, tree.walk(inside))):
            return True
    return False


def lists_to_make(script: ScriptSymbol) -> list[Local]:
    """The variables whose first, empty list can be seen."""
    lists = (it for it in script.locals[len(script.parameters) :] if isinstance(it.kind, ListKind))
    return [each for each in lists if each.shared or not _is_set_first(each, script.body)]


def _is_set_first(variable: Variable, block: Sequence[Node]) -> bool:
    def mentioning(nodes: Iterable[Node]) -> list[Node]:
        return [it for it in nodes if variable in map(tree.variable_of, nodes_of([it]))]

    match mentioning(block):
        case []:
            return True
        case [tree.Assign() as first, *_] if first.variable is variable:
            return not mentioning([first.value])
        case [tree.ForEach() as loop] if not mentioning([loop.items]):
            return loop.variable is variable or _is_set_first(variable, loop.body)
        case [tree.If() as choice] if not mentioning([choice.condition]):
            return all(_is_set_first(variable, it) for it in (choice.then, choice.otherwise))
        case [tree.While() | tree.For() | tree.Do() as loop]:
            return _is_set_first(variable, tree.children(loop))
    return False
