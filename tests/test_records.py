import dataclasses
import pickle

import pytest

from compat.records import field, record, replace


@record()
class Point:
    x: int
    marks: list = field(default_factory=list)


@record()
class Named(Point):
    name: str = field(default="", kw_only=True)


def test_a_record_is_like_a_dataclass_with_slots():
    one = Named(1, name="a")
    assert one == Named(1, [], name="a") == pickle.loads(pickle.dumps(one)) != Point(1)
    assert one.marks is not Named(1).marks
    assert replace(one, x=2) == dataclasses.replace(one, x=2) == Named(2, name="a")
    assert repr(one) == "Named(x=1, name='a')"
    with pytest.raises(AttributeError):
        one.y = 1
