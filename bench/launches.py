"""How each kernel of kernels/suite is launched."""

from .runtimes.launch import Argument, Buffer, Double, Image, Launch, Local, output

K = 1024
# Like most real sizes, these are no multiples of a group's.
MILLION, WIDTH, HEIGHT = 1_000_000, 1000, 750
PIXELS = WIDTH * HEIGHT
FLOAT, DOUBLE = 1e-4, 1e-10


def floats(length: int, low: float = -1, high: float = 1) -> Buffer:
    return Buffer("float", length, low, high)


def doubles(length: int, low: float = -1, high: float = 1) -> Buffer:
    return Buffer("double", length, low, high)


def ints(length: int, end: int) -> Buffer:
    return Buffer("int", length, 0, end)


def words(length: int) -> Buffer:
    return Buffer("uint", length, 0, 2**32)


def octets(length: int) -> Buffer:
    return Buffer("uchar", length, 0, 256)


def arithmetic() -> list[Launch]:
    n, many, some, few = MILLION, 4 * MILLION, 250_000, 50_000
    prices = [floats(n, 5, 30), floats(n, 1, 100), floats(n, 0.25, 10)]
    places: list[Argument] = [doubles(some, -1.5, 1.5), doubles(some, -3, 3), Double(0.9), Double(0.1)]
    return [
        Launch("saxpy", [many], [256], [output("float", many, -1, 1), floats(many), 0.5, many], FLOAT),
        Launch(
            "grid_stride_triad",
            [16 * K],
            [256],
            [output("double", n), doubles(n), doubles(n), Double(3), n],
            DOUBLE,
        ),
        Launch(
            "black_scholes",
            [n],
            [128],
            [output("float", n), output("float", n), *prices, 0.02, 0.3, n],
            FLOAT,
        ),
        Launch("haversine", [some], [64], [output("double", some), *places, some], DOUBLE),
        Launch("gelu", [n], [256], [output("float", n), floats(n, -4, 4), floats(768), 768, n], FLOAT),
        Launch(
            "fourier_sum",
            [8000],
            [256],
            [output("float", 16000), floats(8000), floats(128, 0, 4), floats(128), 128, 8000],
            FLOAT,
        ),
        Launch(
            "kepler",
            [few],
            [128],
            [output("double", few), doubles(few, 0, 6.28), doubles(few, 0, 0.8), few],
            DOUBLE,
        ),
    ]


def integers() -> list[Launch]:
    n = 500_000
    return [
        Launch("murmur", [n], [256], [output("uint", n), words(8 * n), 8, 42, n]),
        Launch("sha1", [50_000], [64], [output("uint", 5 * 50_000), words(16 * 50_000), 50_000]),
        Launch("philox", [n], [256], [output("uint", 4 * n), 42, n]),
        Launch("monte_carlo", [16 * K], [128], [output("int", 16 * K), 256], outliers=1e-3),
    ]


def divergence() -> list[Launch]:
    n = 100_000
    table = Buffer("int", 64 * K, 0, 20, is_running_sum=True)
    return [
        Launch("mandelbrot", [512, 512], [16, 16], [output("int", 512 * 512), 512, 512, 256], outliers=5e-3),
        Launch("collatz", [n], [256], [output("int", n), n]),
        Launch(
            "ray_spheres",
            [400, 300],
            [8, 8],
            [output("float", 400 * 300), floats(4 * 32), 32, 400, 300],
            1e-2,
            1e-3,
        ),
        Launch("ray_march", [200, 150], [8, 8], [output("float", 200 * 150), 200, 150], 1e-3, 1e-3),
        Launch("binary_search", [n], [256], [output("int", n), table, ints(n, 600_000), table.length, n]),
    ]


def vectors_and_structs() -> list[Launch]:
    n, picture = 2 * K, [WIDTH, HEIGHT]
    bodies = [output("float", 4 * n), floats(4 * n, 0, 10)]
    return [
        Launch("nbody", [n], [64], [*bodies, 0.1, n], 1e-3),
        Launch("nbody_tiled", [n], [128], [*bodies, Local(128 * 16), 0.1, n], 1e-3),
        Launch(
            "alpha_blend",
            picture,
            [16, 16],
            [output("uchar", 4 * PIXELS), octets(4 * PIXELS), octets(4 * PIXELS), *picture],
            1,
        ),
        Launch(
            "rgb_to_gray",
            [1920, 1080],
            [16, 16],
            [output("uchar", 1920 * 1080), octets(3 * 1920 * 1080), 1920, 1080],
        ),
        Launch(
            "particles",
            [250_000],
            [128],
            [output("float", 2 * MILLION), floats(2 * MILLION), 0.01, 250_000],
            FLOAT,
            1e-4,
        ),
        Launch("median", picture, [16, 16], [output("uchar", PIXELS), octets(PIXELS), *picture]),
        Launch(
            "nearest_neighbours",
            [4000],
            [64],
            [output("float", 4000), floats(8000), floats(1000), 500, 4000],
            FLOAT,
        ),
    ]


def linear_algebra() -> list[Launch]:
    def product(name: str, n: int, work_items: int, side: int) -> Launch:
        return Launch(
            name,
            [work_items] * 2,
            [side] * 2,
            [output("float", n * n), floats(n * n), floats(n * n), n],
            FLOAT,
        )

    n = 50_000
    return [
        Launch(
            "kmeans",
            [n],
            [256],
            [output("int", n), floats(16 * n), floats(16 * 16), 16, 16, n],
            outliers=1e-4,
        ),
        product("matmul", 320, 320, 16),
        product("matmul_tiled", 320, 320, 16),
        product("matmul_blocked", 320, 80, 8),
        Launch(
            "matvec",
            [1500],
            [64],
            [output("float", 1500), floats(1500 * 1500), floats(1500), 1500, 1500],
            FLOAT,
        ),
    ]


def stencils() -> list[Launch]:
    picture, large = [WIDTH, HEIGHT], [2 * WIDTH, 2 * HEIGHT]
    planes, large_planes = ([output("float", count), floats(count)] for count in (PIXELS, 4 * PIXELS))
    return [
        Launch("jacobi", large, [16, 16], [*large_planes, *large], FLOAT),
        Launch(
            "heat_3d",
            [100] * 3,
            [8, 8, 4],
            [output("double", MILLION), doubles(MILLION), Double(0.1), 100],
            DOUBLE,
        ),
        Launch("life", picture, [16, 16], [output("uchar", PIXELS), Buffer("uchar", PIXELS, 0, 2), *picture]),
        Launch(
            "convolution",
            [500, 500],
            [16, 16],
            [output("float", 250_000), floats(250_000), floats(49), 3, 500, 500],
            FLOAT,
        ),
        Launch("blur_tiled", picture, [16, 16], [*planes, floats(25), *picture], FLOAT),
        Launch("sobel", picture, [16, 16], [output("uchar", 4 * PIXELS), octets(4 * PIXELS), *picture], 1),
        Launch("transpose", large, [16, 16], [*large_planes, *large]),
        Launch("transpose_tiled", large, [16, 16], [*large_planes, *large]),
    ]


def local_memory() -> list[Launch]:
    n = MILLION
    return [
        Launch("reduction", [n], [256], [output("float", n // 256 + 1), floats(n), Local(256 * 4), n], FLOAT),
        Launch("softmax", [1000 * 128], [128], [output("float", n), floats(n, -5, 5), 1000], 1e-6),
        Launch("scan", [n], [256], [output("int", n), ints(n, 100), Local(256 * 4), n]),
        Launch("scan_tree", [256 * K], [128], [output("int", 512 * K), ints(512 * K, 100), Local(256 * 4)]),
        Launch("bitonic_sort", [128 * K], [256], [output("uint", 128 * K), words(128 * K), Local(256 * 4)]),
        Launch("fft", [64 * K], [128], [output("float", 256 * K), floats(256 * K)], FLOAT),
        Launch("histogram", [16 * K], [256], [output("uint", 256), octets(2 * n), 2 * n]),
    ]


def gathers() -> list[Launch]:
    n, atoms = 100_000, 20_000
    matrix: list[Argument] = [ints(24 * n, n), floats(24 * n), floats(n), n]
    starts = Buffer("int", n + 1, 4, 24, is_running_sum=True)
    neighbours: list[Argument] = [floats(4 * atoms, 0, 4), ints(64 * atoms, atoms), 64]
    return [
        Launch("sparse_csr", [n], [128], [output("float", n), starts, *matrix], FLOAT),
        Launch("sparse_ell", [n], [128], [output("float", n), Buffer("int", n, 4, 24), *matrix], FLOAT),
        Launch("lennard_jones", [atoms], [128], [output("float", 4 * atoms), *neighbours, 9.0, atoms], FLOAT),
    ]


def images() -> list[Launch]:
    size, channels = [400, 300], 4 * 400 * 300
    pair = [Image(output("uchar", channels), 400), Image(octets(channels), 400)]
    return [
        Launch("image_box", size, [16, 16], pair, 1),
        Launch("image_rotate", size, [16, 16], [*pair, 0.5], 1),
        Launch(
            "image_resize",
            size,
            [8, 8],
            [output("float", channels), Image(floats(4 * 256 * 256), 256), *size],
            1e-3,
        ),
    ]


TOPICS = [
    arithmetic,
    integers,
    divergence,
    vectors_and_structs,
    linear_algebra,
    stencils,
    local_memory,
    gathers,
    images,
]
LAUNCHES = [launch for topic in TOPICS for launch in topic()]
