"""Which script started which.

Descendants are counted through scripts that have ended (rule 4.2), so an ended script stays in
the tree for exactly as long as it has a live descendant.
"""

from collections.abc import Iterator

from scheduler.thread import RunningScript


class Family:
    def __init__(self) -> None:
        #: The ended scripts that still have live descendants, by handle.
        self.ancestors: dict[int, RunningScript] = {}

    def add_child(self, parent: RunningScript, child: RunningScript) -> None:
        child.parent, relations = parent, parent.own_relations()
        relations.children.append(child)
        relations.children_in_tree += 1
        relations.live_children += 1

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
