"""Which script started which.

Descendants are counted through scripts that have ended (rule 4.2), so an ended script stays in
the tree while it has a live descendant, unless it is only a link that nothing can name.
"""

from collections.abc import Collection, Iterator, Mapping
from weakref import WeakValueDictionary

from scheduler.thread import RunningScript

_FEW_ANCESTORS = 64


class Name:
    """While one of these is kept, so is the place of its script in the tree."""


class Family:
    def __init__(self, live: Mapping[int, RunningScript]) -> None:
        self._live = live
        #: The ended scripts that still have live descendants, by handle.
        self.ancestors: dict[int, RunningScript] = {}
        self._names: WeakValueDictionary[int, Name] = WeakValueDictionary()
        self._most_ancestors = _FEW_ANCESTORS

    def add_child(self, parent: RunningScript, child: RunningScript) -> None:
        child.parent, relations = parent, parent.own_relations()
        relations.children.append(child)
        relations.children_in_tree += 1
        relations.live_children += 1

    def rebuild(self) -> None:
        """Go by only the parent of each script."""
        members: dict[int, RunningScript] = {}
        member: RunningScript | None
        for member in self._live.values():
            while member and member.handle not in members:
                members[member.handle] = member
                if relations := member.relations:
                    relations.children = []
                    relations.children_in_tree = relations.live_children = 0
                member = member.parent
        self.ancestors.clear()
        for handle in sorted(members):
            script = members[handle]
            if not script.alive:
                self.ancestors[handle] = script
            if parent := script.parent:
                self.add_child(parent, script)
                parent.own_relations().live_children -= not script.alive

    def note_end(self, script: RunningScript) -> RunningScript | None:
        """Return the one script that this may leave with no children or descendants to await."""
        parent = script.parent
        if parent is not None:
            parent.own_relations().live_children -= 1
        if has_offspring(script, descendants=True):
            self.ancestors[script.handle] = script
            return parent
        script.release()
        while parent is not None:
            relations = parent.own_relations()
            relations.children_in_tree -= 1
            # Sweeping in batches takes constant time for each child, and needs no links in them.
            if len(relations.children) > 2 * relations.children_in_tree:
                relations.children = [child for child in relations.children if child.parent]
            if relations.children_in_tree or parent.handle not in self.ancestors:
                break
            script, parent = self.ancestors.pop(parent.handle), parent.parent
            script.release()
        return parent

    # Forgetting, without which scripts that each start the next would leave an endless line.

    def name(self, handle: int) -> Name:
        return self._names.setdefault(handle, Name())

    @property
    def has_grown(self) -> bool:
        return len(self.ancestors) > self._most_ancestors

    def forgettable(self) -> set[int]:
        """The ancestors that are between two others, and so matter only if a handle names them."""
        return {
            handle
            for handle, script in self.ancestors.items()
            if script.parent and not script.parent.alive
            if not (has_offspring(script, descendants=False) or handle in self._names)
        }

    def forget(self, handles: Collection[int], respite: int = 0) -> None:
        """Each one's children pass to its parent. `respite` puts the next time off."""
        if handles:
            # Oldest first, so that each parent has its own new parent already.
            for _, script in sorted(self.ancestors.items()):
                if script.parent and script.parent.handle in handles:
                    script.parent = script.parent.parent
            forgotten = [self.ancestors[handle] for handle in handles]
            self.rebuild()
            for script in forgotten:
                script.release()
        staying = 2 * len(self.ancestors) + len(self._live) // 8
        self._most_ancestors = _FEW_ANCESTORS + staying + respite


def has_offspring(script: RunningScript, descendants: bool) -> bool:
    """Whether a child of `script`, or any descendant, is alive."""
    relations = script.relations
    if relations is None:
        return False
    return (relations.children_in_tree if descendants else relations.live_children) > 0


def offspring(script: RunningScript, descendants: bool) -> Iterator[RunningScript]:
    """Yield the live children or descendants, youngest first, among some that have ended."""
    pending = [reversed(script.relations.children)] if script.relations else []
    while pending:
        child = next(pending[-1], None)
        if child is None:
            pending.pop()
            continue
        yield child
        if descendants and child.relations:
            pending.append(reversed(child.relations.children))
