"""Writes inputs just within each limit on nesting, and far past it, into the current folder."""

from pathlib import Path

USER = "define void @f() {\n store ptr @g, ptr null\n ret void\n}\n"


def brackets(depth):
    return f"@g = global {'[1 x ' * depth}i8{']' * depth} zeroinitializer\n{USER}"


def named_types(depth, fields=1):
    levels = (f"%t{n + 1} = type {{ {', '.join([f'%t{n}'] * fields)} }}\n" for n in range(depth))
    return "%t0 = type { i8 }\n" + "".join(levels)


def named(depth):
    return f"{named_types(depth)}@g = global %t{depth} zeroinitializer\n{USER}"


def metadata(length):
    chain = "".join(f"!{n} = !{{!{n + 1}}}\n" for n in range(length))
    return f"@g = global i8 0, !x !0\n{USER}{chain}!{length} = !{{}}\n"


def old_metadata(length):
    chain = "".join(f"!{n} = metadata !{{metadata !{n + 1}}}\n" for n in range(length))
    return f"!x = !{{!0}}\n{chain}!{length} = metadata !{{i32 0}}\n"


def pads(length):
    link = """b{0}: invoke void @g() to label %b{1} unwind label %p{0}
p{0}: call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* null, i8* @personality, i8* null)
  br label %p{1}
"""
    return f"""declare void @g()
declare i32 @llvm.eh.selector(i8*, i8*, ...)
@personality = external global i8
define void @f() {{
  br label %b0
{"".join(link.format(n, n + 1) for n in range(length))}b{length}: ret void
p{length}: ret void
}}"""


def user_of(name, parameter=""):
    return f"declare void @{name}({parameter})\n@start = global ptr @{name}\n"


files = {"program": user_of("f")}
for make, within in [(brackets, 256), (named, 120), (metadata, 9_000), (old_metadata, 9_000), (pads, 1_000)]:
    files[f"{make.__name__}-within"] = make(within)
    files[f"{make.__name__}-past"] = make(20_000 if make is pads else 200_000)
for side, depth in [("within", 15), ("past", 40)]:
    files[f"doubling-{side}"] = (
        f"{named_types(depth, fields=2)}define void @f(%t{depth} %x) {{\n ret void\n}}"
    )
files["doubling-program"] = named_types(15, fields=2) + user_of("f", "%t15")
files["doubling-name"] = user_of(
    "_Z1f1AIiE" + "".join(f"S_IS{n}_S{n}_E" for n in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
)
files["long-name"] = user_of(f"_Z3sin500000{'a' * 500_000}{'S_' * 500_000}")
files["deep-name"] = user_of(f"_Z3sin{'P' * 1_000_000}f")
for name, text in files.items():
    Path(f"{name}.ll").write_text(text)
Path("deep.toml").write_text("a = " + "[" * 400_000)
Path("large.toml").write_text("#" * 2_000_000)
