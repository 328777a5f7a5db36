"""usage: many_barriers.py SHAPE COUNT
Writes k.cl, a kernel with about COUNT barriers, and k.c, which checks it against the same steps in plain loops."""

import sys
from pathlib import Path

shape, count = sys.argv[1], int(sys.argv[2])
LIVE = 8


def step(number):
    return f"STEP(v{number % LIVE}, v{(number + 3) % LIVE}, {number});"


def is_set(number):
    return f"flags[{number % 61}]"


steps = range(count)
if shape == "row":
    body = [step(n) for n in steps]
elif shape == "conditional":
    body = [f"if ({is_set(n)}) {{ {step(n)} }}" for n in steps]
elif shape == "returns":
    body = [f"if ({is_set(n)}) {{ {step(n)} }} LEAVE({n * 7 % count});" for n in steps]
elif shape == "nested":
    body = [f"if ({is_set(n)} < 9) {{ {step(n)}" + "}" * 10 * (n % 10 == 9) for n in steps]
elif shape == "loops":
    body = [f"for (int i = 0; i < {is_set(n)}; i++) {{ {step(n)} }}" for n in steps]
elif shape == "helpers":
    body = [f"HELP({is_set(n)}, v{n % LIVE}, v{(n + 3) % LIVE}, {n});" for n in steps]
elif shape == "all-live":
    # Each value lives across all the later barriers.
    body = [f"VALUE(w{n}); {step(n)} KEEP(w{n}, v{n % LIVE});" for n in steps]
    body += [f"MIX(v0, w{n});" for n in steps]

values = [f"v{n}" for n in range(LIVE)]
start = [f"VALUE({value}); START({value}, {n});" for n, value in enumerate(values)]
program = "\n".join(start + body + [f"MIX(v0, {value});" for value in values[1:]])

# The steps use the two halves of `shared` in turn, so one barrier for each is enough.
Path("k.cl").write_text(f"""
#define VALUE(a) uint a
#define START(a, n) a = id * 77 + n
#define STEP(a, b, n) turn ^= 32; shared[turn + id] = b + n; barrier(CLK_LOCAL_MEM_FENCE); a = a * 3 + shared[turn + id / 2]
#define HELP(flag, a, b, n) if (flag) a = a * 3 + help(shared + (turn ^= 32), b + n)
#define LEAVE(n) if (id == n && id > 9) {{ out[id] = v0; return; }}
#define KEEP(a, b) a = b
#define MIX(a, b) a = a * 5 + b
uint help(local uint *shared, uint value) {{
  shared[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[get_local_id(0) / 2];
}}
kernel void k(global uint *out, constant int *flags) {{
local uint shared[64];
uint id = get_local_id(0), turn = 0;
out += get_group_id(0) * 19;
{program}
out[id] = v0;
}}
""")

Path("k.c").write_text(f"""
#define ALL for (uint32_t id = 0; id < 19; id++) if (!has_left[id])
#define VALUE(a) uint32_t a[19]
#define START(a, n) ALL a[id] = id * 77 + n
#define STEP(a, b, n) ALL a[id] = a[id] * 3 + b[id / 2] + n
#define HELP(flag, a, b, n) if (flag) STEP(a, b, n)
#define LEAVE(n) ALL has_left[id] = id == n && id > 9
#define KEEP(a, b) ALL a[id] = b[id]
#define MIX(a, b) ALL a[id] = a[id] * 5 + b[id]
int main(void) {{
int flags[61], has_left[19] = {{0}};
for (int i = 0; i < 61; i++) flags[i] = i == 35 ? 9 : i * i / 3 % 3;
{program}
uint32_t out[38];
EXPECT(k_launch(LINE(38, 19), out, flags) == 0);
for (int id = 0; id < 38; id++) EXPECT(out[id] == v0[id % 19]);
}}
""")
