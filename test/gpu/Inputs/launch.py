"""usage: launch.py PLUGIN STEM --target=TRIPLE FLAG...

Runs the launches of cases.py on the model.
"""

import os
import random
import sys

from cases import Gpu, cases, source
from model import Program

plugin, stem, *flags = sys.argv[1:]
program = Program(source(), plugin, flags, stem)
rng = random.Random(13 + int(os.environ["OCL_TEST_SEED"]))
for case in cases(Gpu(program.lanes, program.is_cuda, program.is_hsa), rng):
    out = program.launch(case.kernel, case.shape, len(case.expected), case.inputs, case.printf_capacity)
    for index, (got, wanted) in enumerate(zip(out, case.expected, strict=True)):
        assert got == wanted, f"{case.kernel} on {case.shape}: out[{index}] is {got:#x}, not {wanted:#x}"
    assert program.printed == case.printed, program.printed
