"""An input is a training set, tried as a `.trn` file and as CSV. Whatever is read must survive being saved."""

import logging

import numpy as np

from ...engine.ai.examples import TrainingSet, read_training_set, write_training_set
from ...engine.errors import InputError
from .target import Target


class Examples(Target):
    watched = ("crenel.engine.ai.examples", "crenel.engine.io.spreadsheets", "crenel.engine.rules")

    def set_up(self) -> None:
        logger = logging.getLogger(read_training_set.__module__)  # it warns of each column of remarks
        self.closing.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.ERROR)

    def seeds(self) -> list[bytes]:
        examples = TrainingSet.of(["heat", "wind"], ["next_heat"], [[0, 0.5, 1], [1, 2e-3, 0]], "Two days.")
        write_training_set(examples, path := self.folder / "seed.trn")
        return [
            b"# By the lake.\n" + path.read_bytes(),
            b"heat,next_heat,wind,remark\n0,0.5,1,dry\n1,2e-3,25%,wet\n",
            b'Weather;;\n\n"heat";wind;rain\n1.250,5;0,25;-1\n2 000;,5;0\n',
            b"1\t2\t3\r\n4\t5\t6\r\n",
        ]

    def read(self, data: bytes) -> None:
        try:
            examples = read_training_set(self.saved("input.trn", data))
        except InputError:
            examples = read_training_set(self.saved("input.csv", data))
        assert np.isfinite(examples.rows).all()
        write_training_set(examples, path := self.folder / "copy.trn")
        try:
            copy = read_training_set(path)
        except InputError as error:
            raise AssertionError("what was written cannot be read") from error
        assert copy.names == examples.names
        assert np.array_equal(copy.rows, examples.rows)
