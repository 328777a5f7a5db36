"""Compares the results of other projects' kernels, through work-group functions, with PoCL's and Intel's."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench.launches import doubles, floats
from bench.measure import Setup
from bench.runtimes.launch import Image, Launch, Local, output
from bench.runtimes.side import Judge, ours, peer

FOLDERS = {
    "darktable": "usr/share/darktable/kernels",
    "silx": "usr/lib/python3/dist-packages/silx/resources/opencl",
    "pyopencl": "usr/lib/python3/dist-packages/pyopencl/cl",
}
SIZE = [150, 70]
PIXELS = SIZE[0] * SIZE[1]
SOURCE, TARGET = Image(floats(4 * PIXELS, 0, 1), SIZE[0]), Image(output("float", 4 * PIXELS), SIZE[0])
# darktable's code for a Bayer pattern, as an `int`.
BAYER = 0x61616161
# More than any of these kernels needs.
ROOM = Local(16 * 1024)


def over_picture(kernel, local_size, *arguments, outliers=0):
    return Launch(kernel, SIZE, local_size, arguments, 1e-4, outliers)


def row_and_column_blurs(name, *arguments):
    return [
        over_picture(f"{name}_hblur", [64, 1], SOURCE, TARGET, *arguments, *SIZE, 64, ROOM),
        over_picture(f"{name}_vblur", [1, 32], SOURCE, TARGET, *arguments, *SIZE, 32, ROOM),
    ]


def gaussian():
    recurrence = [0.2, 0.1, 0.15, -0.05, -0.8, 0.2, 0.5, 0.5, 0.9, -0.9]
    plane = [floats(PIXELS), output("float", PIXELS), *SIZE]
    return [
        over_picture("gaussian_transpose_1c", [16, 16], *plane, 16, ROOM),
        over_picture(
            "gaussian_transpose_4c", [8, 8], floats(4 * PIXELS), output("float", 4 * PIXELS), *SIZE, 8, ROOM
        ),
        Launch("gaussian_column_1c", SIZE[:1], [64], [*plane, *recurrence], 1e-4),
        over_picture(
            "shadows_highlights_mix",
            [16, 16],
            SOURCE,
            SOURCE,
            TARGET,
            *SIZE,
            1.5,
            -1.2,
            0.3,
            1.0,
            0.5,
            0,
            0,
            0.01,
            1.0,
        ),
    ]


def bilateral():
    grid, cells = [*SIZE, 20, 10, 11, 8.0, 0.1], 20 * 10 * 11
    return [
        over_picture("splat", [16, 8], SOURCE, output("float", cells), *grid, ROOM, ROOM),
        Launch(
            "blur_line",
            [20, 10],
            [8, 8],
            [floats(cells), output("float", cells), 1, 20, 200, 20, 10, 11],
            1e-4,
        ),
        over_picture("slice", [16, 16], SOURCE, TARGET, floats(cells), *grid, -2.0),
    ]


def demosaic():
    pictures = SOURCE, TARGET, *SIZE
    return [
        over_picture("green_equilibration_lavg", [16, 16], *pictures, BAYER, 0, 0, 0.4, ROOM, outliers=1e-3),
        over_picture(
            "green_equilibration_favg_reduce_first",
            [16, 16],
            SOURCE,
            *SIZE,
            output("float", 100),
            BAYER,
            0,
            0,
            ROOM,
        ),
        Launch(
            "green_equilibration_favg_reduce_second",
            [512],
            [128],
            [floats(6000), output("float", 8), 3000, ROOM],
            1e-4,
        ),
        over_picture("pre_median", [16, 8], *pictures, BAYER, 0.3, ROOM),
        over_picture("color_smoothing", [16, 16], *pictures, ROOM),
        over_picture("ppg_demosaic_redblue", [8, 8], *pictures, BAYER, ROOM, outliers=1e-3),
        over_picture("clip_and_zoom", [16, 16], *pictures, 0, 0, *SIZE, 0.4),
    ]


def sorts():
    n = 8 * 1024
    launches = [
        Launch(f"bsort_{name}", [n // 8], [64], [output("float", n, -1, 1), ROOM]) for name in ("all", "file")
    ]
    return [
        *launches,
        Launch("bsort_vertical", [32, 32], [32, 1], [output("float", n, -1, 1), ROOM]),
        Launch("medfilt2d", [8, 40], [8, 1], [floats(40 * 30), output("float", 40 * 30), ROOM, 2, 2, 30, 40]),
    ]


def max_min():
    return [
        Launch(
            "max_min_reduction_stage1", [1024], [128], [floats(PIXELS), output("float", 16), PIXELS, ROOM]
        ),
        Launch("max_min_reduction_stage2", [64], [64], [floats(128), output("float", 2), ROOM]),
    ]


# PyOpenCL has functions, and leaves the kernels to its users.
RANDOM_NUMBERS = """
kernel void draw(global uint *out, uint seed) {
  uint i = get_global_id(0);
  philox4x32_ctr_t first = philox4x32((philox4x32_ctr_t){{i}}, (philox4x32_key_t){{seed}});
  threefry2x64_ctr_t second = {{first.v[0], first.v[3]}};
  second = threefry2x64(second, (threefry2x64_key_t){{i}});
  vstore4((uint4)(first.v[1], first.v[2], second.v[0], second.v[1] >> 32), i, out);
}"""
SPECIAL_FUNCTIONS = """
kernel void evaluate(global double *out, global const double *in) {
  int i = get_global_id(0);
  out[2 * i] = bessel_jv(i % 7 * 0.75, in[i]);
  out[2 * i + 1] = bessel_yn(i % 4, in[i]);
}"""
# The project, its files, more source, and the launches.
PROGRAMS = [
    ("darktable", ["sharpen.cl"], "", row_and_column_blurs("sharpen", floats(81), 40)),
    ("darktable", ["bloom.cl"], "", row_and_column_blurs("bloom", 5)),
    ("darktable", ["gaussian.cl"], "", gaussian()),
    ("darktable", ["bilateral.cl"], "", bilateral()),
    ("darktable", ["demosaic_ppg.cl"], "", demosaic()),
    ("silx", ["bitonic.cl", "medfilt.cl"], "", sorts()),
    ("silx", ["image/max_min.cl"], "", max_min()),
    (
        "pyopencl",
        ["pyopencl-random123/philox.cl", "pyopencl-random123/threefry.cl"],
        RANDOM_NUMBERS,
        [Launch("draw", [1000], [100], [output("uint", 4000), 7])],
    ),
    (
        "pyopencl",
        ["pyopencl-bessel-j.cl", "pyopencl-bessel-y.cl"],
        SPECIAL_FUNCTIONS,
        [Launch("evaluate", [1024], [64], [output("double", 2048), doubles(1024, 0.1, 40)], 1e-9)],
    ),
]


def results(side, launch):
    side.ask("prepare", launch)
    side.ask("run")
    return side.outputs(launch)


def faults(launch, own_sides, peers, judge):
    theirs = {side.name: results(side, launch) for side in peers}
    if all(theirs["Intel"][index] == buffer.contents(index) for index, buffer in launch.outputs().items()):
        yield "it writes nothing"
    for side in own_sides:
        got = results(side, launch)
        for name, expected in theirs.items():
            if fault := judge.disagreement(launch, got, expected):
                yield f"at {side.name}, against {name}: {fault}"


def main():
    parser = argparse.ArgumentParser(prog="scripts/real-kernels [MAJOR]", description=__doc__)
    parser.add_argument("filter", nargs="*", help="part of a file's name")
    parser.add_argument("--lanes", type=int, help="work-items in a batch")
    parser.add_argument("--march", default="native")
    for internal in "--plugin", "--packages":
        parser.add_argument(internal, type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    programs = [
        each for each in PROGRAMS if any(part in " ".join(each[1]) for part in options.filter or [""])
    ]
    if not programs:
        sys.exit("no program has such a name")

    outcomes = []
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(options.plugin, Path(scratch))
        own_sides = [
            ours(level, setup, [level, f"-march={options.march}"], options.lanes) for level in ("-O0", "-O2")
        ]
        peers, judge = [peer("Intel", setup), peer("PoCL", setup)], Judge(setup)
        for project, files, more, launches in programs:
            # A link, because a runtime's options cannot hold a path with spaces.
            folder, source = setup.scratch / project, setup.scratch / "program.cl"
            folder.unlink(missing_ok=True)
            folder.symlink_to(options.packages / FOLDERS[project])
            source.write_text("".join(f'#include "{name}"\n' for name in files) + more)
            for side in own_sides + peers:
                side.ask("build", source, ["-I", str(folder)], [])
            for launch in launches:
                found = list(faults(launch, own_sides, peers, judge))
                outcomes.append(not found)
                for fault in found:
                    print(f"FAIL {project}'s {launch.kernel}: {fault}", flush=True)
        for side in own_sides + peers:
            side.close()
    print(f"{sum(outcomes)} of {len(outcomes)} kernels passed")
    return not all(outcomes)


sys.exit(main())
