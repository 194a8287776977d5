#!/usr/bin/env python3
"""Shows how time and memory grow with ten times the source, the uniforms or the passes.

Usage: scripts/bench/scaling.py [--binary FILE] [WORD...]. Words choose among the rows. Needs GNU time.

`reflect` runs shadepad's compiler alone, `check` adds naga's validation and the linking of passes, and `render` adds
wgpu and the driver. Time is processor time. What the same sketch costs at size 1 is fixed, and is taken off before
the growth is worked out, so that it cannot hide any.
"""
import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from common import BINARY, print_hardware, print_table

# The least of so many runs counts.
RUNS = 5
COMMANDS: dict[str, list[str]] = {"reflect": [], "check": [], "render": "--size 16x16 --frames 20 -o out.png".split()}

# The texts of a sketch by their names. The first is the one that is opened.
Files = dict[str, str]


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(i)}\n" for i in range(count))


def shader(declarations: str, body: str) -> str:
    return f"{declarations}void main() {{\nfloat x = gl_FragCoord.x;\n{body}gl_FragColor = vec4(x);\n}}\n"


def sum_of(count: int, term: Callable[[int], str]) -> tuple[str, str]:
    """Declarations and a body that add up the terms, in short functions, so that only their number grows."""
    starts = range(0, count, 50)
    parts = (" ".join(f"x += {term(i)};" for i in range(start, min(start + 50, count))) for start in starts)
    declarations = "".join(f"float sum{start}(float x) {{ {part} return x; }}\n" for start, part in zip(starts, parts))
    return declarations, "".join(f"x = sum{start}(x);\n" for start in starts)


def using(count: int, declaration: Callable[[int], str], term: Callable[[int], str]) -> str:
    sums, body = sum_of(count, term)
    return shader(lines(count, declaration) + sums, body)


def functions(count: int) -> Files:
    def function(i: int) -> str:
        return f"float f{i}(float x) {{ vec2 p = vec2(x, {i}.5); return x > 2.0 ? length(p) : sin(p.y * x); }}"

    return {"a.frag": using(count, function, lambda i: f"f{i}(x)")}


def statements(count: int) -> Files:
    def statement(i: int) -> str:
        return f"float v{i} = sin(x * {i}.5); if (v{i} > 0.5) {{ float t = v{i} * x; x += t; }}"

    return {"a.frag": shader("", lines(count, statement))}


def loops(count: int) -> Files:
    def function(i: int) -> str:
        return f"float f{i}(float x) {{ for (int i = 0; i < 40; i++) while (x > {i}.5) x *= 0.5; return x; }}"

    return {"a.frag": using(count, function, lambda i: f"f{i}(x)")}


def macros(count: int) -> Files:
    return {"a.frag": using(count, lambda i: f"#define M{i}(a) ((a) * {i}.5)", lambda i: f"M{i}(x)")}


def constants(count: int) -> Files:
    return {"a.frag": using(count, lambda i: f"const vec2 C{i} = vec2({i}.5, 2) * 0.5;", lambda i: f"(x * C{i}).y")}


def table(count: int) -> Files:
    entries = ",\n".join(f"vec3({i}.5, 0.25, {i % 7})" for i in range(count))
    return {"a.frag": shader(f"const vec3 TABLE[] = vec3[]({entries});\n", "x = TABLE[int(x)].x;\n")}


def structs(count: int) -> Files:
    return {"a.frag": using(count, lambda i: f"struct S{i} {{ float a; vec2 b; }};", lambda i: f"S{i}(x, vec2(x)).a")}


def includes(count: int) -> Files:
    main = using(count, lambda i: f'#include "{i}.glsl"', lambda i: f"f{i}(x)")
    return {"a.frag": main} | {f"{i}.glsl": f"float f{i}(float x) {{ return x * {i}.5; }}\n" for i in range(count)}


def uniforms(count: int) -> Files:
    def uniform(i: int) -> str:
        return f"uniform float u{i} = 0.5; // @range(0, {i + 1}) @group(Group {i // 10}) What number {i} does"

    values = "format = 1\n[values]\n" + lines(count, lambda i: f"u{i} = 0.25")
    return {"a.frag": using(count, uniform, lambda i: f"u{i}"), "a.frag.values.toml": values}


def manifest_values(count: int) -> Files:
    manifest = 'format = 1\n[[pass]]\nfragment = "a.frag"\n[values]\n' + lines(count, lambda i: f"u{i} = 0.25")
    return {"shadepad.toml": manifest, "a.frag": using(count, lambda i: f"uniform float u{i};", lambda i: f"u{i}")}


def passes(count: int) -> Files:
    """Each has a uniform of its own, and reads the one before it and itself."""

    def code(i: int) -> str:
        reads = {f"p{i}", f"p{max(i - 1, 0)}"}
        body = "".join(f"x += gain{i} * texture({name}, vec2(x)).r;\n" for name in sorted(reads))
        return shader(f"uniform sampler2D {', '.join(sorted(reads))};\nuniform float gain{i} = 0.5;\n", body)

    manifest = "format = 1\n" + lines(count, lambda i: f'[[pass]]\nfragment = "p{i}.frag"')
    return {"shadepad.toml": manifest} | {f"p{i}.frag": code(i) for i in range(count)}


# For each shape, the smaller of its two sizes under each command. Far larger ones would time the processor's caches.
SHAPES: dict[Callable[[int], Files], dict[str, int]] = {
    functions: {"reflect": 1500, "check": 500, "render": 50},
    statements: {"reflect": 2000, "check": 500},
    loops: {"reflect": 1000, "check": 300},
    macros: {"reflect": 4000, "check": 2000},
    constants: {"reflect": 3000, "check": 1000},
    table: {"reflect": 10000, "check": 2000},
    structs: {"reflect": 2000, "check": 1000},
    includes: {"reflect": 900},
    uniforms: {"reflect": 1600, "check": 1000, "render": 50},
    manifest_values: {"reflect": 1600, "check": 1000},
    passes: {"check": 200, "render": 15},
}


@dataclass
class Cost:
    milliseconds: float
    megabytes: float


def run(command: list[str | Path], folder: Path) -> Cost:
    """Linux would count this script's memory as its child's, so the peak comes from `time`, which is small."""
    process = subprocess.Popen(["time", "-o", "peak", "-f", "%M", *command], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"`{' '.join(map(str, command))}` failed")
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), int((folder / "peak").read_text()) / 1024)


def measure(binary: Path, command: str, files: Files) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        costs = [run([binary, command, next(iter(files)), *COMMANDS[command]], Path(folder)) for _ in range(RUNS)]
    return Cost(min(cost.milliseconds for cost in costs), min(cost.megabytes for cost in costs))


def growth(figures: list[float]) -> list[str]:
    fixed, small, large = figures
    ratio = f"{(large - fixed) / (small - fixed):.1f}" if small > fixed else "lost in the fixed cost"
    return [f"{fixed:.0f}, {small:.0f}, {large:.0f}", ratio]


def rows(binary: Path, words: list[str]) -> Iterator[list[object]]:
    for shape, sizes in SHAPES.items():
        for command, size in sizes.items():
            if set(words) <= {shape.__name__, command}:
                costs = [measure(binary, command, shape(count)) for count in (1, size, 10 * size)]
                figures = growth([it.milliseconds for it in costs]) + growth([it.megabytes for it in costs])
                yield [shape.__name__, command, size, *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("words", nargs="*", help="a shape, a command or both")
    arguments = parser.parse_args()
    print_hardware()
    headings = ["Shape", "Command", "N", "ms for 1, N, 10 N", "Growth", "MB for 1, N, 10 N", "Growth"]
    print_table(headings, rows(arguments.binary.resolve(), arguments.words))


if __name__ == "__main__":
    main()
