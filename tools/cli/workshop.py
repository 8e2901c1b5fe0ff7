"""`crenel workshop`: `crenel examples` and `crenel train`, in a window."""

from pathlib import Path
from typing import Annotated

from . import options
from .examples import Outputs, read_examples
from .layers import RuleOptions
from .options import argument, option


def workshop(
    layers: RuleOptions,
    file: Annotated[Path | None, argument("FILE", "A .trn file or a CSV. By default, the thesis's rows.")] = None,
    folder: Annotated[
        Path, option("--folder DIR", "Where Save makes the mod's folder.", file_okay=False, writable=True)
    ] = Path(),
    outputs: Outputs = None,
) -> None:
    """Edit examples, train a network and try it in a window, and save it as a mod."""
    from ...game.schooling import THESIS_EXAMPLES
    from ...game.viewer.launch import MatchSetup, open_window
    from ...game.viewer.workshop.draft import NetworkDraft
    from ...game.viewer.workshop.mod_folder import ModFolder

    draft = NetworkDraft(read_examples(file or THESIS_EXAMPLES, outputs), ModFolder(folder, file))
    open_window(layers.rules(), MatchSetup("", options.FIRST_SEED), draft=draft)
