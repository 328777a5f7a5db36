"""usage: cases.py old|new ir|c

Each case is a legacy intrinsic and C code with its meaning: the real instruction for x86, and the
words of the old LangRef for the rest. `ir` prints a function that calls each intrinsic, and `c` the
references, for compare.c to include. `old` is the syntax of LLVM 2.x; `new` is today's, and leaves
out the cases that the host would refuse or misread.

A function takes its operands from the slots `a` to `d` and puts its result in `r`. A pointer
operand points into its slot, at an odd address if it is written `odd`. An operand that has a value
is a constant.
"""

import sys

CASES = []
F2, F4, Q2, D4, B16 = "<2 x double>", "<4 x float>", "<2 x i64>", "<4 x i32>", "<16 x i8>"
W4, D2, Q1, B8 = "<4 x i16>", "<2 x i32>", "<1 x i64>", "<8 x i8>"


def case(name, result, operands, meaning, prepare="", host_misreads=False):
    CASES.append((name, result, operands, meaning, prepare, host_misreads))


def atomics():
    updates = {
        "ls": "v",
        "swap": "v",
        "las": "old + v",
        "load.add": "old + v",
        "lss": "old - v",
        "load.sub": "old - v",
        "load.and": "old & v",
        "load.or": "old | v",
        "load.xor": "old ^ v",
        "load.nand": "~(old & v)",
        "load.umin": "old < v ? old : v",
        "load.umax": "old > v ? old : v",
        "load.min": "(S)old < (S)v ? old : v",
        "load.max": "(S)old > (S)v ? old : v",
    }
    for n, suffix in (8, ".i8"), (16, ".i16.i16p.i16"), (32, ""), (64, ".i64.p0i64"):
        i, start = (
            f"i{n}",
            f"typedef int{n}_t S; uint{n}_t old = a->u{n}[0], v = b->u{n}[0]; r->u{n}[0] = old;",
        )
        for name, stored in updates.items():
            case(f"atomic.{name}{suffix}", i, [f"{i}*", i], f"{start} a->u{n}[0] = {stored};")
        for name in "lcs", "cmp.swap":
            meaning = f"{start} if (old == v) a->u{n}[0] = c->u{n}[0];"
            case(f"atomic.{name}{suffix}", i, [f"{i}*", i, i], meaning, "if (d->u8[0] & 1) *b = *a;")
    case("memory.barrier", "void", ["i1 true", "i1 false", "i1 true", "i1 false", "i1 true"], "")


def bits():
    for n in 16, 32, 64:
        case(
            f"bswap.i{n}.i{n}",
            f"i{n}",
            [f"i{n}"],
            f"for (int k = 0; k < {n // 8}; k++) r->u8[k] = a->u8[{n // 8 - 1} - k];",
        )
    for n, m in (8, 32), (16, 32), (32, 32), (64, 32), (128, 8):
        for name in "ctpop", "ctlz", "cttz":
            misread = name != "ctpop" and n != m
            case(f"{name}.i{n}", f"i{m}", [f"i{n}"], f"r->u{m}[0] = {name}(a, {n});", host_misreads=misread)
    for n, m, suffix in (8, 16, ".i8"), (16, 16, ".i16.i16"), (64, 8, ".i64"), (128, 32, ".i128"):
        i, j = f"i{n}", f"i{m}"
        indices = f"b->u32[0] %= {n}; c->u32[0] %= {n};"
        case(
            f"part.select{suffix}", i, [i, "i32", "i32"], "part_select(r, a, b->u32[0], c->u32[0]);", indices
        )
        meaning = f"part_set(r, a, {n}, b, {m}, c->u32[0], d->u32[0]);"
        case(f"part.set{suffix}.{j}", i, [i, j, "i32", "i32"], meaning, indices.replace("b->", "d->"))
        for low, high in (0, n - 1), (n - 1, 0), (2, 5), (7, 4), (3, 3):
            ends = [f"i32 {low}", f"i32 {high}"]
            case(f"part.select{suffix}", i, [i, *ends], f"part_select(r, a, {low}, {high});")
            case(f"part.set{suffix}.{j}", i, [i, j, *ends], f"part_set(r, a, {n}, b, {m}, {low}, {high});")
    # The examples of the LangRef.
    case("part.select.i16.i16", "i16", ["i16 2767", "i32 8", "i32 3"], "r->u16[0] = 0x26;")
    case("part.set.i16.i16.i16", "i16", ["i16 -1", "i16 1", "i32 7", "i32 4"], "r->u16[0] = 0xFF8F;")
    case("part.set.i16.i16.i16", "i16", ["i16 -1", "i16 15", "i32 8", "i32 3"], "r->u16[0] = 0xFFE7;")
    case("isunordered.f64", "i1", ["double", "double"], "r->u8[0] = isnan(a->f64[0]) || isnan(b->f64[0]);")


def memory():
    for n, pointer, alignment in (8, "odd", 0), (16, "odd", 1), (32, "i8*", 16), (64, "i8*", 8):
        rest, short = [f"i{n}", f"i32 {alignment}"], f"c->u{n}[0] %= 48;"
        to, source = (f"{slot}->u8 + {int(pointer == 'odd')}" for slot in "ab")
        for name in "memcpy", "memmove":
            case(
                f"{name}.i{n}",
                "void",
                [pointer, pointer, *rest],
                f"{name}({to}, {source}, c->u{n}[0]);",
                short,
            )
        case(f"memset.i{n}", "void", [pointer, "i8", *rest], f"memset({to}, b->u8[0], c->u{n}[0]);", short)
    case("prefetch", "void", ["i8*", "i32 0", "i32 3"], "")


def mmx(instruction):
    return f'MMX("{instruction}");'


def sse(instruction):
    return f'SSE("{instruction}");'


def x86():
    counts = "if (c->u8[0] & 3) b->u64[0] %= 70; else if (c->u8[0] & 4) b->u64[0] = b->u64[0] << 32 | 1;"
    for name in "psll.w", "psll.d", "psll.q", "psrl.w", "psrl.d", "psrl.q", "psra.w", "psra.d":
        ty = {"w": W4, "d": D2, "q": D2 if "psll" in name else Q1}[name[-1]]
        count = Q1 if name.startswith("psra") else D2
        case(f"x86.mmx.{name}", ty, [ty, count], mmx(name.replace(".", "") + " %%mm1, %%mm0"), counts)
    for name, result, ty in ("padds.b", B8, B8), ("pmulh.w", W4, W4), ("packsswb", B8, W4):
        case(f"x86.mmx.{name}", result, [ty, ty], mmx(name.replace(".", "") + " %%mm1, %%mm0"))
    case("x86.mmx.pslli.w", W4, [W4, "i32 3"], mmx("psllw $3, %%mm0"))
    case("x86.mmx.padd.d", "x86_mmx", ["x86_mmx"] * 2, mmx("paddd %%mm1, %%mm0"), host_misreads=True)
    case("x86.ssse3.pshuf.w", W4, [W4, "i32 27"], mmx("pshufw $27, %%mm0, %%mm0"))
    case("x86.sse2.psll.w", "<8 x i16>", ["<8 x i16>", D4], sse("psllw %%xmm1, %%xmm0"), counts)

    for name, ty, instruction in [
        ("sse2.movs.d", F2, "movsd"),
        ("sse2.unpckh.pd", F2, "unpckhpd"),
        ("sse2.unpckl.pd", F2, "unpcklpd"),
        ("sse2.punpckh.qdq", Q2, "punpckhqdq"),
        ("sse2.punpckl.qdq", Q2, "punpcklqdq"),
        ("sse41.pmulld", D4, "pmulld"),
        ("sse41.pcmpeqq", Q2, "pcmpeqq"),
        ("sse42.pcmpgtq", Q2, "pcmpgtq"),
    ]:
        case(f"x86.{name}", ty, [ty, ty], sse(f"{instruction} %%xmm1, %%xmm0"))
    case("x86.sse2.loadh.pd", F2, [F2, "odd"], sse("movhpd 1(%[b]), %%xmm0"))
    case("x86.sse2.loadl.pd", F2, [F2, "odd"], sse("movlpd 1(%[b]), %%xmm0"))
    case("x86.sse2.movl.dq", D4, [D4], sse("movq %%xmm0, %%xmm0"))
    shuffles = [sse(f"shufpd ${k}, %%xmm1, %%xmm0") for k in range(8)]
    for k, shuffle in enumerate(shuffles):
        case("x86.sse2.shuf.pd", F2, [F2, F2, f"i32 {k}"], shuffle)
    by_value = " ".join(f"if (c->u32[0] % 8 == {k}) {shuffle}" for k, shuffle in enumerate(shuffles))
    case("x86.sse2.shuf.pd", F2, [F2, F2, "i32"], by_value)
    for k in 0, 3, 8, 13, 16, 21, 32, 200:
        case("x86.ssse3.palign.r", Q1, [Q1, Q1, f"i16 {k}"], mmx(f"palignr ${k}, %%mm1, %%mm0"))
        case("x86.ssse3.palign.r.128", Q2, [Q2, Q2, f"i32 {k}"], sse(f"palignr ${k}, %%xmm1, %%xmm0"))

    for name, ty in ("sse.loadu.ps", F4), ("sse2.loadu.pd", F2), ("sse2.loadu.dq", B16):
        case(f"x86.{name}", ty, ["odd"], sse("movups 1(%[a]), %%xmm0"))
    for name, ty in ("sse.movnt.ps", F4), ("sse2.movnt.pd", F2), ("sse2.movnt.dq", Q2):
        case(f"x86.{name}", "void", ["i8*", ty], 'ASM("movups (%[b]), %%xmm0; movntps %%xmm0, (%[a])");')
    case("x86.sse2.movnt.i", "void", ["odd", "i32"], 'ASM("mov (%[b]), %%eax; movnti %%eax, 1(%[a])");')
    for k in 1, 22:
        for name, lane, ty, register in (
            ("b", "i32", B16, "eax"),
            ("d", "i32", D4, "eax"),
            ("q", "i64", Q2, "rax"),
        ):
            extract = f'ASM("movups (%[a]), %%xmm0; pextr{name} ${k}, %%xmm0, %%{register}; mov %%{register}, (%[r])");'
            case(f"x86.sse41.pextr{name}", lane, [ty, f"i32 {k}"], extract)
            case(
                f"x86.sse41.pinsr{name}", ty, [ty, lane, f"i32 {k}"], sse(f"pinsr{name} ${k}, (%[b]), %%xmm0")
            )
        case(
            "x86.sse41.extractps",
            "i32",
            [F4, f"i32 {k}"],
            f'ASM("movups (%[a]), %%xmm0; extractps ${k}, %%xmm0, (%[r])");',
        )
    for name, n, letter in (
        ("32.8", 8, "b"),
        ("32.16", 16, "w"),
        ("32.32", 32, "l"),
        ("32.64", 64, "q"),
        ("64.64", 64, "q"),
        ("64.8", 8, "b"),
    ):
        ty, register = ("i64", "%%rax") if "64" in name else ("i32", "%%eax")
        meaning = f'ASM("mov (%[a]), {register}; crc32{letter} (%[b]), {register}; mov {register}, (%[r])");'
        case(f"x86.sse42.crc{name}", ty, [ty, f"i{n}"], meaning)

    # Not every CPU has AVX, and few have FMA4.
    for name, ty in ("ps", "<8 x float>"), ("pd", "<4 x double>"), ("dq", "<32 x i8>"):
        case(f"x86.avx.loadu.{name}.256", ty, ["odd"], "memcpy(r, a->u8 + 1, 32);")
    for suffix, lanes in ("", 4), (".256", 8):
        case(
            f"x86.avx.vbroadcastss{suffix}",
            f"<{lanes} x float>",
            ["odd"],
            f"EACH({lanes}) memcpy(&r->f32[k], a->u8 + 1, 4);",
        )
        for name, lane, n, fma in ("ps", "float", 32, "fmaf"), ("pd", "double", 64, "fma"):
            count = lanes * 32 // n
            ty, meaning = (
                f"<{count} x {lane}>",
                f"EACH({count}) r->f{n}[k] = {fma}(a->f{n}[k], b->f{n}[k], c->f{n}[k]);",
            )
            finite = f"EACH({count}) a->f{n}[k] = a->s32[k + 8] / 7.0, b->f{n}[k] = b->s32[k + 8] / 3.0, c->f{n}[k] = -a->f{n}[k] * b->f{n}[k];"
            case(f"x86.fma4.vfmadd.{name}{suffix}", ty, [ty] * 3, meaning, finite)


def neon():
    for n in 8, 16, 32:
        lanes, w = 64 // n, 2 * n
        narrow, wide, suffix = f"<{lanes} x i{n}>", f"<{lanes} x i{w}>", f".v{lanes}i{w}"
        each = f"EACH({lanes}) r->u{n}[k] ="
        case(f"arm.neon.vmovn.v{lanes}i{n}", narrow, [wide], f"{each} a->u{w}[k];")
        for name, sign in ("vaddhn", "+"), ("vsubhn", "-"):
            case(
                f"arm.neon.{name}.v{lanes}i{n}",
                narrow,
                [wide] * 2,
                f"{each} (a->u{w}[k] {sign} b->u{w}[k]) >> {n};",
            )
        for s in "su":
            each = f"EACH({lanes}) r->u{w}[k] ="
            a, b, c = (f"(uint64_t){slot}->{s}{n}[k]" for slot in "abc")
            case(f"arm.neon.vmovl{s}{suffix}", wide, [narrow], f"{each} {a};")
            for name, fused, sign in ("add", "mlal", "+"), ("sub", "mlsl", "-"):
                case(f"arm.neon.v{name}l{s}{suffix}", wide, [narrow] * 2, f"{each} {a} {sign} {b};")
                case(f"arm.neon.v{name}w{s}{suffix}", wide, [wide, narrow], f"{each} a->u{w}[k] {sign} {b};")
                case(
                    f"arm.neon.v{fused}{s}{suffix}",
                    wide,
                    [wide, narrow, narrow],
                    f"{each} a->u{w}[k] {sign} {b} * {c};",
                )


def amdgpu():
    for name, lane, sign in (
        ("imax", "s32", ">"),
        ("imin", "s32", "<"),
        ("umax", "u32", ">"),
        ("umin", "u32", "<"),
    ):
        case(
            f"AMDGPU.{name}",
            "i32",
            ["i32"] * 2,
            f"r->u32[0] = (a->{lane}[0] {sign} b->{lane}[0] ? a : b)->u32[0];",
        )
    meaning = "r->f32[0] = a->f32[0] < -9 ? -9 : a->f32[0] > 5 ? 5 : a->f32[0];"
    case("AMDGPU.clamp.f32", "float", ["float", "float -9.0", "float 5.0"], meaning, "a->f32[0] = a->s8[0];")
    meaning = "EACH(c->u32[0] % 32) if (b->u32[0] % 32 + k < 32) set_bit(r, k, bit(a, b->u32[0] % 32 + k));"
    case("AMDGPU.bfe.u32", "i32", ["i32"] * 3, f"r->u32[0] = 0; {meaning}")


def print_ir(is_old):
    def address(ty, slot):
        return f"bitcast i8* %{slot} to {ty}*"

    declarations = {}
    for number, (name, result, operands, *_) in enumerate(CASES):
        print(f"define void @case{number}(i8* %r, i8* %a, i8* %b, i8* %c, i8* %d) {{")
        arguments = []
        for operand, slot in zip(operands, "abcde", strict=False):
            if operand == "odd":
                print(f"  %{slot}.value = getelementptr {'' if is_old else 'i8, '}i8* %{slot}, i32 1")
                operand = "i8*"
            elif operand.endswith("*"):
                print(f"  %{slot}.value = {address(operand[:-1], slot)}")
            elif " " in operand and not operand.endswith(">"):
                arguments.append(operand.split())
                continue
            else:
                print(f"  %{slot}.typed = {address(operand, slot)}")
                print(f"  %{slot}.value = load {'' if is_old else operand + ', '}{operand}* %{slot}.typed")
            arguments.append([operand, f"%{slot}.value"])
        call = f"call {result} @llvm.{name}({', '.join(map(' '.join, arguments))})"
        if result == "void":
            print(f"  {call}")
        elif result == "i1":
            print(f"  %result = {call}\n  %byte = zext i1 %result to i8\n  store i8 %byte, i8* %r")
        else:
            print(
                f"  %result = {call}\n  %to = {address(result, 'r')}\n  store {result} %result, {result}* %to"
            )
        print("  ret void\n}")
        declarations[name] = f"declare {result} @llvm.{name}({', '.join(ty for ty, _ in arguments)})"
    print("\n".join(declarations.values()))


def print_c():
    for number, (name, result, _, meaning, prepare, _) in enumerate(CASES):
        clear = f"memset(r, 0, {int(result[1:]) // 8});" if name.startswith("part.") else ""
        print(f"Function case{number};")
        print(f"static void prepare{number}(SLOTS) {{ {prepare} }}")
        print(f"static void meaning{number}(SLOTS) {{ {clear} {meaning} }}")
    rows = (
        f'{{"{name}", case{number}, meaning{number}, prepare{number}}},'
        for number, (name, *_) in enumerate(CASES)
    )
    print("static const struct Case cases[] = {", *rows, "};", sep="\n")


for family in atomics, bits, memory, x86, neon, amdgpu:
    family()
syntax, output = sys.argv[1:]
if syntax == "new":
    CASES = [row for row in CASES if not row[-1]]
if output == "c":
    print_c()
else:
    print_ir(syntax == "old")
