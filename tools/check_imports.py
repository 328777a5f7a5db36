"""usage: check_imports.py [SOURCE_FOLDER]

Checks three rules for the imports of the Rust code, outside its tests:

1. A top-level module imports only from those after it in the list at the top of lib.rs.
2. No pass imports another.
3. The files and subfolders of a folder do not import each other in a cycle. Its mod.rs is one of those files.

An import is a `use`, or any other path that starts with `crate`, `super`, `self` or a child module. A `mod`
line is not one, so a file may add `impl` blocks to a type of a mod.rs that takes nothing from that file.
"""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A module's path from the crate's root, such as ("passes", "link", "plan").
Module = tuple[str, ...]

# LLVM's handle types refer to each other by nature, so rule 3 does not apply among them.
MAY_HAVE_CYCLES = "llvm"

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \bb?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'""",
    re.DOTALL | re.VERBOSE,
)
# An inline module of tests, which rustfmt ends with a brace in the first column.
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
TOKEN = re.compile(r"\w+|::|\S")


@dataclass(frozen=True)
class Import:
    importer: Module
    imported: Module


def module_of(file: Path, source: Path) -> Module:
    parts = file.relative_to(source).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def read_path(tokens: deque[str]) -> list[list[str]]:
    """Consumes a path, and expands its braces: `a::{b, c::d}` gives [a, b] and [a, c, d]."""
    first = tokens.popleft()
    if first == "{":
        paths = []
        while tokens[0] != "}":
            paths += read_path(tokens)
            # This also skips an `as NAME`.
            while tokens[0] not in (",", "}"):
                tokens.popleft()
            if tokens[0] == ",":
                tokens.popleft()
        tokens.popleft()
        return paths
    if not tokens or tokens[0] != "::":
        return [[first]]
    tokens.popleft()
    return [[first, *rest] for rest in read_path(tokens)]


def paths_in(file: Path) -> Iterator[list[str]]:
    """Every path in the file that has at least two segments."""
    code = TEST_MODULE.sub("", COMMENT_OR_LITERAL.sub(" ", file.read_text()))
    tokens = deque(TOKEN.findall(code))
    while len(tokens) > 1:
        if tokens[0].isidentifier() and tokens[1] == "::":
            yield from read_path(tokens)
        else:
            tokens.popleft()


def resolve(path: list[str], importer: Module, modules: set[Module]) -> Module:
    """The innermost module that `path` names. It is `importer` itself for a path that leads out of the crate."""
    module = importer
    for segment in path:
        if segment == "crate":
            module = ()
        elif segment == "super":
            module = module[:-1]
        elif (*module, segment) in modules:
            module = (*module, segment)
        elif segment != "self":
            break
    return module


def find_imports(source: Path) -> list[Import]:
    files = {module_of(file, source): file for file in source.rglob("*.rs") if file.stem != "tests"}
    modules = set(files)
    imports = []
    for importer in sorted(modules):
        imported = {resolve(path, importer, modules) for path in paths_in(files[importer])}
        imports += [Import(importer, module) for module in sorted(imported - {importer})]
    return imports


def read_layers(source: Path) -> list[str]:
    """The names in backquotes between "this list:" and the next full stop."""
    listing = re.search(r"this list:([^.]*)\.", (source / "lib.rs").read_text())
    if not listing:
        sys.exit(f"{source}/lib.rs has no list of its modules")
    return re.findall(r"`(\w+)`", listing[1])


def describe(each: Import) -> str:
    return f"{'::'.join(each.importer)} imports {'::'.join(each.imported) or 'the crate root'}"


def check_layers(imports: list[Import], layers: list[str]) -> Iterator[str]:
    for each in imports:
        if not each.importer:
            continue
        own_layer = each.importer[0]
        if own_layer not in layers:
            yield f"{describe(each)}, but lib.rs does not list {own_layer}"
        elif not each.imported or each.imported[0] not in layers[layers.index(own_layer) :]:
            yield f"{describe(each)}, which is not below it in the list in lib.rs"


def check_passes(imports: list[Import]) -> Iterator[str]:
    def pass_of(module: Module) -> str | None:
        return module[1] if len(module) > 1 and module[0] == "passes" else None

    for each in imports:
        importer, imported = pass_of(each.importer), pass_of(each.imported)
        if importer and imported and importer != imported:
            yield f"{describe(each)}, which is another pass"


def shortest_cycle(start: Module, edges: dict[Module, dict[Module, Import]]) -> list[Import]:
    """The imports along a shortest cycle through `start`, by breadth-first search. Empty if there is none."""
    routes: dict[Module, list[Import]] = {start: []}
    queue = deque([start])
    while queue:
        node = queue.popleft()
        for successor, example in edges.get(node, {}).items():
            if successor == start:
                return [*routes[node], example]
            if successor not in routes:
                routes[successor] = [*routes[node], example]
                queue.append(successor)
    return []


def check_cycles(imports: list[Import]) -> Iterator[str]:
    # Each import is an edge between two entries of the innermost folder that holds both of its ends. The
    # entry for a mod.rs is (FOLDER..., "mod"), which keeps it apart from the folder as an entry of its parent.
    edges: dict[Module, dict[Module, Import]] = defaultdict(dict)
    for each in imports:
        importer, imported = (*each.importer, "mod"), (*each.imported, "mod")
        depth = 0
        while importer[depth] == imported[depth]:
            depth += 1
        # Rule 1 covers the top-level folder.
        if depth > 0 and importer[0] != MAY_HAVE_CYCLES:
            edges[importer[: depth + 1]].setdefault(imported[: depth + 1], each)

    reported = set()
    for node in sorted(edges):
        cycle = shortest_cycle(node, edges)
        if cycle and frozenset(cycle) not in reported:
            reported.add(frozenset(cycle))
            yield "import cycle: " + "; ".join(describe(each) for each in cycle)


def main() -> int:
    source = Path(sys.argv[1] if len(sys.argv) > 1 else "src")
    imports = find_imports(source)
    faults = [*check_layers(imports, read_layers(source)), *check_passes(imports), *check_cycles(imports)]
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
