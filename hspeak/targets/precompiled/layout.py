"""What a `.hsc` file holds: a heading, and then JSON that is packed with zlib.

A node is its kind's name, its place, and then its fields in order. A place is a source's number,
an offset and a length. A symbol is its number among those that the file declares, or else its name.
"""

from dataclasses import fields

from hspeak.language.compiler import tree
from hspeak.version import __version__

MARK = b"hspeak scripts "
HEADING = MARK + f"{__version__}\n".encode()

#: By its name, each kind of node, and the names and annotations of its fields.
NODES = {
    name: (kind, [(it.name, str(it.type)) for it in fields(kind)[1:] if it.init])
    for name, kind in vars(tree).items()
    if isinstance(kind, type)
    and issubclass(kind, tree.Node)
    and kind not in (tree.Node, tree.Invalid)
}
#: Two checkouts with one version can differ in these.
SHAPES = {name: [list(each) for each in parts] for name, (_, parts) in NODES.items()}
