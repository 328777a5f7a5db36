"""What the generator knows at one point of a kernel.

Code is written as templates. In them `$float4` stands for any expression of that type, `$small` for an `int`
between -8 and 8, and `$condition` for a condition.
"""

import re
from dataclasses import dataclass, replace

SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}
SCALARS = "char uchar short ushort int uint long ulong float double".split()
VECTORS = "float4 float4 uchar4 int3 float2 float3 double2 uint4 short8 long2 int2 char16".split()


class Type(str):
    @property
    def element(self):
        return Type(self.rstrip("0123456789"))

    @property
    def lanes(self):
        return int(re.sub(r"\D", "", self) or 1)

    @property
    def is_float(self):
        return self.element in ("float", "double")

    @property
    def unsigned(self):
        return Type("u" + self.removeprefix("u"))

    @property
    def size(self):
        return SIZES[self.element.removeprefix("u")] * (4 if self.lanes == 3 else self.lanes)

    def with_lanes(self, lanes):
        return Type(self.element + (str(lanes) if lanes > 1 else ""))


@dataclass(frozen=True)
class Place:
    """Something to read without a race."""

    type: Type
    template: str
    # The same for the whole group, if what fills the template is.
    is_uniform: bool = False
    is_writable: bool = False
    # The parameter or `local` array that it is in. Helpers can reach such places.
    memory: str | None = None


@dataclass(frozen=True)
class Scope:
    places: tuple = ()
    # Templates of statements that store without a race.
    stores: tuple = ()
    # The arrays that a group shares and is not now writing, with their types.
    shared: tuple = ()
    # Variables that can fill `$small`, and whether each is uniform.
    counters: tuple = ()
    # Statements that leave, and skip no barrier that the other work-items meet.
    jumps: tuple = ()
    # Returns that a kernel takes even though they skip barriers.
    escapes: tuple = ()
    # All of a group's work-items get here together, so there may be a barrier.
    is_convergent: bool = True
    # The most times that a work-item gets here.
    repeats: int = 1

    def adding(self, **more):
        return replace(self, **{name: (*getattr(self, name), *items) for name, items in more.items()})

    def diverged(self):
        return replace(self, is_convergent=False, jumps=()) if self.is_convergent else self
