#!/usr/bin/env python3
"""Measures constants as controls, `influence` and `fit`. It needs Pillow.

`controls` counts the projects of the Shadertoy archive that have controls, and compares each control with an edit of
the source. `influence` times a ranking beside frames of the same shader. `fit` counts how often the gallery's sketches
are fitted back to an image of themselves.
"""
import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops  # type: ignore

import common

Control = dict[str, Any]
EVERY, COMPARED = 110, 100
FRAME = ["--size", "48x27", "--time", "1.5", "--frames", "2", "--cold-start"]
FIT_FRAME = ["--size", "320x180", "--time", "2"]
FREE, MOVE, GOOD_FIT = 4, 0.2, 0.02


def shadepad(*arguments: object, patience: float = 600) -> str | None:
    """None if it fails or takes too long."""
    command = [str(word) for word in [common.BINARY, *arguments]]
    try:
        return subprocess.run(command, capture_output=True, check=True, text=True, timeout=patience).stdout
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        return None


def answer(*arguments: object) -> Any:
    return json.loads(shadepad(*arguments) or "null")


def controls_of(path: Path) -> list[Control]:
    return list((answer("controls", path) or {"controls": []})["controls"])


def assignment(control: Control, value: list[float]) -> list[str]:
    return ["--set", f"{control['name']}={','.join(map(str, value))}"]


def is_float(control: Control) -> bool:
    return str(control["type"]).startswith(("float", "vec"))


def other_value(control: Control) -> list[float]:
    if control["type"].startswith("b"):
        return [1 - number for number in control["value"]]
    if is_float(control):
        return [float(f"{0.8 * number + 0.01:.4g}") for number in control["value"]]
    return [number - 1 if number > 1 else number + 1 for number in control["value"]]


def glsl(control: Control, value: list[float]) -> str:
    element, _, length = control["type"].rstrip("]").partition("[")
    numbers = [{"b": str(bool(n)).lower(), "i": str(int(n)), "u": f"{int(n)}u"}.get(element[0], repr(n)) for n in value]
    width = len(numbers) // int(length or 1)
    parts = [", ".join(numbers[start:start + width]) for start in range(0, len(numbers), width)]
    parts = [f"{element}({part})" for part in parts] if width > 1 else parts
    return f"{element}[]({', '.join(parts)})" if length else parts[0]


def edited(code: str, line: int, control: Control, value: list[float]) -> str:
    """The edit that a user would make, found without the compiler."""
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", code)
    before, rest = "".join(lines[:line - 1]), "".join(lines[line - 1:])
    if control["origin"] == "switch":
        return before + (rest.lstrip(" \t/") if value[0] else "//" + rest)
    name = control["name"].rpartition(".")[2]
    name = name if re.search(rf"\b{name}\b", lines[line - 1]) else name.rpartition("_")[0]
    if macro := re.match(rf"(\s*#\s*define\s+{name}\s+)(\\\r?\n|[^\r\n])*?(?=\s*(//|/\*|[\r\n]|$))", rest):
        return before + macro[1] + glsl(control, value) + rest[macro.end():]
    start = end = next(re.finditer(rf"\b{name}\s*(\[[^\]]*\])?\s*=", rest)).end()
    while rest[end] not in ",;" or rest.count("(", start, end) > rest.count(")", start, end):
        end += 1
    return f"{before}{rest[:start]} {glsl(control, value)}{rest[end:]}"


def compare_with_edit(project: common.Project, control: Control) -> str:
    value, passes = other_value(control), [dict(each) for each in project.passes]
    names = [each["file"].rpartition("#")[2] for each in [control, *control.get("copies", [])]]
    for name, place in zip(names, [control, *control.get("copies", [])]):
        titles = [(each["name"] or each["type"]).replace("Buf ", "Buffer ").lower() for each in passes]
        tab = passes[titles.index(name.replace("Buf ", "Buffer ").lower())]
        tab["code"] = edited(tab["code"], place["line"], control, value)
    with tempfile.TemporaryDirectory() as folder:
        copy, images = Path(folder, "edited.json"), [Path(folder, "set.png"), Path(folder, "edited.png")]
        copy.write_text(json.dumps({"Shader": {"renderpass": passes}}))
        calls: list[list[object]] = [[project.path, *assignment(control, value)], [copy]]
        drawn = [shadepad("render", *call, *FRAME, "-o", image, patience=60) for call, image in zip(calls, images)]
        if None in drawn:
            return "both fail" if drawn == [None, None] else "one fails"
        difference = ImageChops.difference(*(Image.open(image).convert("RGB") for image in images))
        return "same" if max(high for _, high in difference.getextrema()) <= 1 else "different"


def measure_controls(archive: Path, every: int) -> None:
    # Nothing is timed here, and two equal shaders then cost the driver one compilation.
    del os.environ["MESA_SHADER_CACHE_DISABLE"]
    projects = list(common.projects(archive, every))
    listed = [(project, controls) for project in projects if (controls := controls_of(project.path))]
    median = statistics.median(len(controls) for _, controls in listed)
    print(f"{len(listed)} of {len(projects)} projects have controls; the median of those has {median}", flush=True)
    cases = [(project, each) for project, all in listed[:COMPARED] for each in all if each["origin"] != "uniform"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lambda case: compare_with_edit(*case), cases))
    common.print_table(["Set against edited", "Controls"], [(it, outcomes.count(it)) for it in sorted(set(outcomes))])
    for (project, control), outcome in zip(cases, outcomes):
        if outcome != "same":
            print(f"{project.id} {control['name']}: {outcome}")


def waves(count: int) -> str:
    """A cheap shader of `count` literals that all have an effect. Its frames are fast, which is the hard case."""
    numbers = random.Random(0)
    terms = [[f"{numbers.uniform(0.2, 0.9):.3f}" for _ in range(4)] for _ in range(count // 4)]
    body = "".join(f"    c.{'rgb'[i % 3]} += {a} * sin(p.x * {b} + p.y * {c} + {d});\n"
                   for i, (a, b, c, d) in enumerate(terms))
    start = "void mainImage(out vec4 c, vec2 p) {\n    p = 16. * p / iResolution.y;\n    c = vec4(0);\n"
    return f"{start}{body}    c = .5 + .1 * c;\n}}\n"


def measure_influence(paths: list[Path]) -> None:
    common.print_table(["Shader", "Numbers with an effect", "Ranking, ms", "One 720p frame, ms", "Frames"])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "waves.frag").write_text(waves(200))
        for path in [Path(folder, "waves.frag"), *paths]:
            frames = answer("render", path, "--time", 2, "--frames", 6, "--timings")["frames"][1:]
            frame = statistics.median(each["milliseconds"] for each in frames)
            rankings = [answer("influence", path, "--time", 2, "--timings") for _ in range(3)]
            ranking = statistics.median(each["milliseconds"] for each in rankings)
            common.print_row(path.stem, len(rankings[0]["numbers"]), round(ranking), round(frame),
                             f"{ranking / frame:.1f}")


def moved(control: Control, numbers: random.Random) -> list[float]:
    ranges = control["range"]
    values = [min(max(number + numbers.uniform(-MOVE, MOVE) * (high - low), low), high)
              for number, (low, high) in zip(control["value"], ranges)]
    return values if is_float(control) else [round(number) for number in values]


def fit_once(path: Path, controls: list[Control], seed: int) -> tuple[float, float]:
    """The error and the seconds."""
    numbers = random.Random(f"{path.name} {seed}")
    free = numbers.sample(controls, FREE)
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "target.png")
        values = [word for control in free for word in assignment(control, moved(control, numbers))]
        shadepad("render", path, *FIT_FRAME, *values, "-o", target)
        began = time.perf_counter()
        fitted = answer("fit", path, *FIT_FRAME, "--target", target, "--free", ",".join(it["name"] for it in free))
        return fitted["error"], time.perf_counter() - began


def measure_fit(trials: int) -> None:
    common.print_table(["Sketch", f"Trials under {GOOD_FIT}", "Median error", "Worst error", "Median seconds"])
    for path in sorted((common.ROOT / "shaders").glob("*.frag")):
        controls = [each for each in controls_of(path) if each["origin"] == "uniform" and each["type"] != "bool"]
        errors, seconds = zip(*(fit_once(path, controls, seed) for seed in range(trials)))
        common.print_row(path.stem, f"{sum(error < GOOD_FIT for error in errors)} of {trials}",
                         f"{statistics.median(errors):.4f}", f"{max(errors):.4f}", f"{statistics.median(seconds):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    controls = commands.add_parser("controls")
    controls.add_argument("archive", type=Path, help="the archive's folder of JSON files")
    controls.add_argument("--every", type=int, default=EVERY)
    commands.add_parser("influence").add_argument("paths", type=Path, nargs="*", help="further shaders")
    commands.add_parser("fit").add_argument("--trials", type=int, default=10, help="for each sketch")
    options = parser.parse_args()
    common.print_hardware()
    if options.command == "controls":
        measure_controls(options.archive, options.every)
    elif options.command == "influence":
        measure_influence(options.paths)
    else:
        measure_fit(options.trials)


if __name__ == "__main__":
    main()
