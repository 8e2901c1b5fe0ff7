import base64
from xml.etree import ElementTree

import pytest

from crenel.tools.lab.report.charts import LabeledEstimate, estimates_plot
from crenel.tools.lab.report.findings import Plot, Point
from crenel.tools.lab.report.local_paths import PathShortener
from crenel.tools.lab.report.pictures import picture_of, pictures_of


def test_a_link_lies_over_its_point():
    def draw(chart):
        chart.set(xlim=(0, 10), ylim=(0, 10))
        chart.set_axis_off()

    plot = Plot("", draw, points=[Point(0, 10, "", ""), Point(5, 2.5, "", "")])
    corner, inner = picture_of(plot, PathShortener([])).points
    assert (corner.x, corner.y, inner.x, inner.y) == pytest.approx((0, 0, 50, 75), abs=3)


def test_a_long_label_is_whole_at_either_width_apart_from_its_folders(tmp_path):
    path = tmp_path / "a private folder" / "yard.toml"
    label = "the median length in seconds when one general plays itself on "
    plot = estimates_plot("", [LabeledEstimate(f"{label}{path}", 0.5, (0, 1))])
    wide, narrow = pictures_of(plot, PathShortener([str(path)]))
    for picture in (wide, narrow):
        words = " ".join(ElementTree.fromstring(base64.b64decode(picture.address.partition(",")[2])).itertext())
        assert "".join(f"{label}yard.toml".split()) in "".join(words.split())
