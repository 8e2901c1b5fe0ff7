"""Merging layers of rules into one tree."""

from collections.abc import Collection, Iterable, Mapping

from .families import Family
from .layers import Layer
from .nodes import Node, Origin, TableNode
from .patches import Patcher, Phase
from .schema import Key
from .tree import RuleTree


def merge(
    layers: Iterable[Layer],
    families: Collection[str] = (),
    opaque: Collection[Key] = (),
    amounts: Mapping[Key, str] | None = None,
) -> RuleTree:
    """Lay each layer over those before it. Mistakes wait in `RuleTree.problems` for `validate` to raise.

    Tables merge deeply and all else replaces. `remove = true` drops a table or a value. `{ add = }` and
    `{ multiply = }` change a number in the order of the layers, until a plain value resets it.

    The entries of the top-level tables named in `families` may also use `extends` and `abstract`, and the entry `"*"`
    patches all that exist by its layer. An entry with no `extends` has the entry `default` as its parent, if there is
    one. Under a key that matches an `opaque` pattern, in which `"*"` is any name,
    `remove`, `add` and `multiply` are left as written.

    `amounts` has the keys, such as `("goods", "*", "price")`, that hold a table of numbers or one plain number, each
    with the name that a plain one has in the table. There a table merges with a number, and takes arithmetic.
    """
    patcher = Patcher(opaque, amounts or {})
    by_name: dict[str, Family] = {}
    by_name.update({name: Family(name, patcher, by_name) for name in families})
    root: Node | None = None
    for number, layer in enumerate(layers):
        origin = Origin(Phase.NAMED.rank(number), layer, ())
        root = patcher.merge(root, {name: v for name, v in layer.values.items() if name not in by_name}, origin)
        for name, family in by_name.items():
            if name in layer.values:
                family.add(layer.values[name], origin.at(name))
    if not isinstance(root, TableNode):
        root = TableNode((), {})
    templates, parents = TableNode(root.origins, {}), TableNode(root.origins, {})
    for name, family in by_name.items():
        if family.origins:
            root.children[name], templates.children[name], parents.children[name] = family.resolve()
    patcher.report_unreached()
    lineages = {name: family.lineages for name, family in by_name.items()}
    return RuleTree(root, templates, parents, lineages, tuple(patcher.problems), frozenset(patcher.unsettled))
