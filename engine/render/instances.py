"""Many quads in one draw call: each record of an array becomes one instance of a shader."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from arcade.gl import BufferDescription, Context, Program

from ..ecs import Array
from .box import Viewport

_SHADERS = Path(__file__).parent / "shaders"
_FORMATS = {np.dtype(np.float32): "1f", np.dtype(np.uint32): "4f1"}  # a number, and a color


@cache
def _program(ctx: Context, shader: str, variant: str) -> tuple[Program, dict[str, Any]]:
    """A program, and the values that its uniforms were last given."""
    source = "".join((_SHADERS / f"{name}.glsl").read_text(encoding="utf-8") for name in ("common", shader))
    defines = "".join(f"#define {word}\n" for word in variant.split())
    vertex, fragment = (f"#version 330\n#define {stage}\n{defines}{source}" for stage in ("VERTEX", "PIXEL"))
    return ctx.program(vertex_shader=vertex, fragment_shader=fragment), {}


class Instances:
    """An array of records on the GPU. The field `x` of `dtype` reaches the shader as `in_x`."""

    def __init__(self, ctx: Context, shader: str, dtype: np.dtype[Any], variant: str = "PLAIN") -> None:
        self._ctx = ctx
        self._program, self._uniforms = _program(ctx, shader, variant)
        self._buffer = ctx.buffer(reserve=dtype.itemsize, usage="stream")
        self._count = 0
        names = dtype.names or ()
        formats = " ".join(_FORMATS[dtype[name]] for name in names)
        corners = ctx.buffer(data=np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32).tobytes())
        layout = [
            BufferDescription(corners, "2f", ["corner"]),
            BufferDescription(self._buffer, formats, [f"in_{name}" for name in names], instanced=True),
        ]
        self._geometry = ctx.geometry(layout, mode=ctx.TRIANGLE_STRIP)

    def load(self, records: Array) -> None:
        self._count = len(records)
        if self._count:
            self._buffer.orphan(records.nbytes)  # fresh memory, so as not to wait for a draw that reads the old
            self._buffer.write(np.require(records.view(np.uint8), requirements="W").data)  # Arcade asks that of a view

    def draw(self, view: Viewport, **uniforms: Any) -> None:
        if not self._count:
            return
        for name, value in {"view": view.box, "pixel": view.pixel, **uniforms}.items():
            if self._uniforms.get(name) != value:
                self._uniforms[name] = value
                self._program.set_uniform_safe(name, value)  # the compiler drops those that a variant does not read
        self._ctx.enable(self._ctx.BLEND)
        self._ctx.blend_func = self._ctx.ONE, self._ctx.ONE_MINUS_SRC_ALPHA  # shaders premultiply
        self._geometry.render(self._program, vertices=4, instances=self._count)
