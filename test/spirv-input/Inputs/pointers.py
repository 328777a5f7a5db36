"""usage: pointers.py PLUGIN STEM --target=TRIPLE FLAG...

Runs what depends on SPIR's layout and calls on the model of a GPU.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "../../gpu/Inputs"))
from model import THROUGH_SPIRV, Program, Range  # noqa: E402

SOURCE = """
typedef struct { local ulong *near; private ulong *own; constant ulong *fixed; char last; } Pointers;
constant ulong table[2] = {100, 200};
__attribute__((noinline)) ulong sum(Pointers copy) { return copy.last++, *copy.near + *copy.own + *copy.fixed; }
kernel void inner(global ulong *out, ulong value) { *out = value; }
kernel void test(global ulong *out, global const ulong *in) {
  local ulong shared[2];
  ulong own = 20;
  shared[in[0]] = 3;
  Pointers all[2] = {{0}, {shared + in[0], &own, table + in[0], 7}};
  out[0] = sum(all[in[0]]);
  out[1] = all[in[0]].last + 10 * sizeof(Pointers) + 1000 * !all[in[0] - 1].near;
  inner(out + 2, 5);
}
"""

plugin, stem, *flags = sys.argv[1:]
out = Program(SOURCE, plugin, [*flags, THROUGH_SPIRV], stem).launch(
    "test", Range((1, 1, 1), (1, 1, 1)), 3, [1]
)
assert out == [223, 1327, 5], out
