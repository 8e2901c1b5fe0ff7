"""`crenel schema`: what a mod may hold, for editors and for people."""

from pathlib import Path
from typing import Annotated

from ...engine.io.files import write_text
from . import options
from .layers import RuleOptions
from .output import wrote


def schema(
    reference: Annotated[
        bool, options.flag("--reference", "Give every key, sense and action as Markdown instead.")
    ] = False,
    output: Annotated[Path | None, options.output("FILE", "Write it to a file.")] = None,
    plugins: options.Plugins = None,
) -> None:
    """Print the JSON Schema of a mod, with which an editor completes and checks keys."""
    from ..modding.reference import reference_text
    from ..modding.schema import schema_text

    model = type(RuleOptions(plugins=plugins).rules())
    text = reference_text(model) if reference else schema_text(model)
    if output:
        write_text(output, text)
        wrote(output)
    else:
        print(text, end="", flush=True)
