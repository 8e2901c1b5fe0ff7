import esper

from crenel.engine.ecs.stopwatch import Stopwatch


class Count(esper.Processor):
    calls = 0

    def process(self):
        self.calls += 1


def test_a_processor_is_timed_only_while_it_is_watched_and_then_left_as_it_was():
    stopwatch, count = Stopwatch(), Count()
    stopwatch.watch([count])
    stopwatch.watch([count])
    count.process()
    assert stopwatch.lap()["Count"] > 0
    assert stopwatch.lap() == {"Count": 0}
    stopwatch.watch([])
    count.process()
    assert (vars(count), stopwatch.lap()) == ({"calls": 2}, {})
