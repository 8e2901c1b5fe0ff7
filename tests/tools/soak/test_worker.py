import subprocess
import sys

STRAYING = """
import esper
from crenel.engine.ecs import TickLoop, Record, Rows, World, blank, helper, kernel
from crenel.engine.ecs.conductor import KernelProcessor
from crenel.tools.soak.shifts import check_bounds

class Link(Record):
    to: int

@helper
def follow(links: Rows[Link]) -> int:
    return links[links[0].to].to

@kernel
def stray(links: Rows[Link]) -> None:
    links[1].to = follow(links)

class Stray(KernelProcessor):
    kernels = (stray,)

check_bounds()
world = World(10, 1)
world.provide(Link, blank(Link, 3))
esper.add_processor(system := Stray(world))
conductor = TickLoop(world, [system])
for by_esper in (False, True):
    for index in (2, 3, -1):
        world[Link]["to"][0] = index
        try:
            conductor.play(1, lambda: True, by_esper=by_esper)
            print("fine")
        except IndexError:
            print("caught")
"""


def test_bounds_checking_catches_an_index_past_either_end_in_the_compiled_loop_and_in_espers(tmp_path):
    (program := tmp_path / "straying.py").write_text(STRAYING)
    assert subprocess.check_output([sys.executable, program], text=True).split() == ["fine", "caught", "caught"] * 2
