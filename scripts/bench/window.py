#!/usr/bin/env python3
"""Measures the real window under Xvfb: its start, its rest, its memory over reloads, its frame rate under load,
the browser and the editor.

Usage: scripts/bench/window.py [--binary FILE] [PART...]. Needs Xvfb and xdotool.
"""
import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from common import (
    BINARY, ROOT, Colour, Screen, cpu_seconds, open_screen, print_hardware, print_row, print_table, resident_megabytes,
    save, wait_for,
)

# A pixel of the image, one at its left edge, and one of the title bar.
IMAGE, EDGE, BAR = (200, 150), (1, 100), (500, 3)
MARK, PANEL = (1, 2, 3), (0x15, 0x16, 0x1a)
STARTS = 3
SECONDS = 5
RELOADS = 1000
# The size of the image in a first window of 1280x720.
FIRST_IMAGE = "970x526"


def shader(declarations: str, colour: str) -> str:
    return f"uniform float u_time;\n{declarations}\nvoid main() {{ gl_FragColor = vec4({colour}); }}\n"


def is_lit(screen: Screen) -> bool:
    """The window is dark until it has an image."""
    return max(screen.pixel(*IMAGE)) > 60


@contextmanager
def playing(binary: Path, code: str, size: tuple[int, int] = (1280, 720)) -> Iterator[tuple[Screen, int]]:
    """The screen and the app's process id, once `a.frag` is on show."""
    with open_screen(*size) as screen:
        save(screen.folder / "a.frag", code)
        with screen.run(binary, screen.folder / "a.frag", "--size", f"{size[0]}x{size[1]}") as app:
            wait_for(lambda: is_lit(screen), "the image", interval=0.01)
            yield screen, app.pid


def time_start(binary: Path, cache: dict[str, str]) -> list[float]:
    """The milliseconds to the first image, the driver's two parts of them, and the rest."""

    def milliseconds(*arguments: str | Path) -> float:
        began = time.perf_counter()
        subprocess.run([binary, *arguments], check=True, stdout=subprocess.DEVNULL, env={**os.environ, **cache})
        return 1000 * (time.perf_counter() - began)

    with open_screen() as screen:
        sketch = ROOT / "shaders/dunes.frag"
        render: list[str | Path] = ["render", sketch, "-o", screen.folder / "a.jpg", "--size"]
        set_up = milliseconds(*render, "16x16") - milliseconds("check", sketch)
        frame = (milliseconds(*render, FIRST_IMAGE, "--frames", "5") - milliseconds(*render, FIRST_IMAGE)) / 4
        began = time.perf_counter()
        with screen.run(binary, env=cache):
            shown = 1000 * (wait_for(lambda: is_lit(screen), "the image", interval=0.002) - began)
    return [shown, set_up, frame, shown - set_up - frame]


def start(binary: Path) -> None:
    """The driver's share is found without a window, as what `render` needs beyond `check`: the instance, the device,
    the sketch's pipeline with the first draw, at which lavapipe compiles it, and one frame.

    That leaves out the compiling of the interface's own pipelines. It is the difference between the two rests."""
    print_table(["Mesa's shader cache", "Start to first image, ms", "Device and pipeline", "One frame", "The rest"])
    with tempfile.TemporaryDirectory() as folder:
        filled = {"MESA_SHADER_CACHE_DISABLE": "false", "MESA_SHADER_CACHE_DIR": folder}
        time_start(binary, filled)
        caches: dict[str, dict[str, str]] = {"Off": {}, "Filled": filled}
        for name, cache in caches.items():
            print_row(name, *(f"{median(it):.0f}" for it in zip(*(time_start(binary, cache) for _ in range(STARTS)))))


def count_frames(screen: Screen) -> tuple[list[float], int]:
    """The times at which the window drew, between those of the start and the end, and how often the image changed."""
    screen.mark(*BAR, MARK)
    seen, images, times = screen.pixel(*EDGE), 0, [time.perf_counter()]
    while time.perf_counter() < times[0] + SECONDS:
        if screen.pixel(*BAR) != MARK:
            screen.mark(*BAR, MARK)
            times.append(time.perf_counter())
        images, seen = images + (screen.pixel(*EDGE) != seen), screen.pixel(*EDGE)
        time.sleep(0.002)
    return [*times, time.perf_counter()], images


def rest(binary: Path) -> None:
    moving, still = shader("", "fract(u_time), 1, 0, 1"), shader("", "0, 1, 0, 1")

    def measure(state: str, screen: Screen, pid: int) -> None:
        time.sleep(2)
        used, (times, _) = cpu_seconds(pid), count_frames(screen)
        print_row(state, f"{100 * (cpu_seconds(pid) - used) / (times[-1] - times[0]):.1f}", len(times) - 2)

    print_table(["State", "% of a core", f"Frames seen in {SECONDS} s"])
    with playing(binary, moving) as (screen, pid):
        measure("Playing", screen, pid)
        save(screen.folder / "cover.frag", shader("", "0, 0, 1, 1"))
        with screen.run(binary, screen.folder / "cover.frag", "--no-ui", "--size", "1280x720"):
            wait_for(lambda: screen.pixel(*IMAGE) == (0, 0, 255), "the second window")
            measure("Covered", screen, pid)
        screen.xdotool("search", "--name", " - shadepad$", "windowfocus", "--sync", "key", "space")
        measure("Paused", screen, pid)
    with playing(binary, still) as (screen, pid):
        measure("Unchanging", screen, pid)


def colour_of(number: int) -> Colour:
    return 255, number % 256, number // 256


def with_other_numbers(number: int, steps: str = "") -> str:
    """It reads the time, so it plays, but its colour is that of its number."""
    function = f"float wander(float x) {{\n{steps}return x;\n}}"
    _, green, blue = colour_of(number)
    return shader(function, f"vec3(300.0 + wander(u_time), {green}.0, {blue}.0) / 255.0, 1")


def with_other_code(number: int) -> str:
    return with_other_numbers(number, "".join(f"x = {('abs', 'floor')[int(bit)]}(x);\n" for bit in f"{number:012b}"))


def reloads(binary: Path) -> None:
    def measure(what: str, version: Callable[[int], str]) -> None:
        with playing(binary, version(0), (640, 400)) as (screen, pid):
            megabytes, began = [], time.perf_counter()
            for number in range(1, RELOADS + 1):
                save(screen.folder / "a.frag", version(number))
                wait_for(lambda: screen.pixel(*IMAGE) == colour_of(number), f"version {number}", interval=0.002)
                megabytes.append(resident_megabytes(pid))
        first, most = megabytes[99], max(megabytes[99:])
        figures = [first, megabytes[RELOADS // 2 - 1], megabytes[-1], 100 * (most / first - 1)]
        print_row(what, *(f"{figure:.1f}" for figure in figures), f"{time.perf_counter() - began:.0f}")

    print_table(["Each save changes", "MB after 100", "500", "1,000", "Most above the first, %", "Seconds"])
    measure("Numbers", with_other_numbers)
    measure("Code", with_other_code)


SLOW = """uniform vec2 u_resolution; uniform float u_time; uniform int turns = 500;
void main() {
    vec2 p = gl_FragCoord.xy / u_resolution.y;
    float sum = 0.0;
    for (int i = 0; i < turns; i++) sum += sin(0.05 * p.x * float(i) + u_time + cos(0.03 * p.y * float(i)));
    gl_FragColor = gl_FragCoord.x < 4.0 ? fract(u_time * vec4(1, 16, 0, 0)) : vec4(0.7, 0.5 + 0.02 * sum, 0, 1);
}"""
# It reads none of them, so that only the inspector has more to do.
MANY_CONTROLS = shader("".join(f"uniform float u{i}; // @range(0, 1)\n" for i in range(1000)), "fract(u_time), 1, 0, 1")


def rate(binary: Path) -> None:
    """The left edge of each image differs in every frame."""

    def measure(state: str, screen: Screen) -> None:
        times, images = count_frames(screen)
        longest = max(later - earlier for earlier, later in zip(times, times[1:]))
        print_row(state, f"{(len(times) - 2) / SECONDS:.1f}", f"{1000 * longest:.0f}", f"{images / SECONDS:.1f}")

    print_table(["Sketch", "Window, fps", "Longest frame, ms", "Sketch, fps"])
    for state, code in [("Trivial", shader("", "fract(u_time), 1, 0, 1")), ("1,000 uniforms", MANY_CONTROLS)]:
        with playing(binary, code) as (screen, _):
            measure(state, screen)
    with playing(binary, SLOW) as (screen, _):
        measure("Slow", screen)
        wiggle = "mousemove 300 300 sleep 0.1 mousemove 309 300 sleep 0.1".split()
        with screen.run("xdotool", *wiggle * 5 * (SECONDS + 2)):
            time.sleep(1)
            measure("Slow, with the pointer moving", screen)


def browsing(binary: Path) -> None:
    """The larger folder is scrolled once while its thumbnails are being made, and the smaller one is its peer."""
    edge = (80, 150)

    def measure(count: int) -> None:
        with open_screen() as screen:
            folder = screen.folder / "shaders"
            folder.mkdir()
            for number in range(count):
                save(folder / f"{number:04}.frag", with_other_numbers(number))
            began = time.perf_counter()
            with screen.run(binary, folder, "--size", "1280x720") as app:
                listed = wait_for(lambda: screen.pixel(*edge) not in [(0, 0, 0), PANEL], "the list") - began
                screen.xdotool("search", "--name", " - shadepad$", "windowfocus", "--sync", "key", "space")
                shown = wait_for(lambda: screen.pixel(80, 170)[0] > 200, "a thumbnail", interval=0.01) - began
                before, notches = resident_megabytes(app.pid), ["click", "--repeat", "50", "--delay", "20"]
                back_and_forth = [*notches, "5", *notches, "4" if count < 1000 else "5"]
                with screen.run("xdotool", "mousemove", "80", "400", *back_and_forth * SECONDS):
                    times, _ = count_frames(screen)
                figures = [1000 * listed, 1000 * shown, (len(times) - 2) / SECONDS, before, resident_megabytes(app.pid)]
                print_row(count, *(f"{figure:.0f}" for figure in figures))

    print_table(["Shaders", "Start to list, ms", "To a thumbnail, ms", "Scrolling, fps", "MB before", "MB after"])
    for count in [100, 3000]:
        measure(count)


def typing(binary: Path) -> None:
    """The time is that of the window's own thread, from each key to its frame. The carets are spread over the text."""
    keys = 40

    def milliseconds(pid: int) -> float:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6

    def measure(carets: int) -> None:
        line = "const float k{} = 1.0; // {}"
        lines = [line.format(number, "mark" if number % (10000 // carets) == 0 else "") for number in range(10000)]
        with playing(binary, shader("\n".join(lines), "0, 1, 0, 1")) as (screen, pid):
            screen.xdotool("search", "--name", " - shadepad$", "windowfocus", "--sync", "key", "ctrl+i", "ctrl+e")
            screen.xdotool("sleep", 2, "key", "ctrl+f", "sleep", 1, "type", "mark")
            screen.xdotool("sleep", 1, "key", "Escape", "sleep", 1, "key", "ctrl+shift+l", "sleep", 2)
            used = milliseconds(pid)
            screen.mark(*BAR, MARK)
            with screen.run("xdotool", "type", "--delay", "200", "q" * keys):
                frames = len(count_frames(screen)[0]) - 2
            used = milliseconds(pid) - used
            screen.xdotool("sleep", 1, "key", "ctrl+s", "sleep", 1)
            typed = (screen.folder / "a.frag").read_text().count("q")
        if typed != carets * keys:
            raise SystemExit(f"{typed} letters were typed, and not {carets * keys}")
        print_row(carets, f"{frames / keys:.1f}", f"{used / frames:.1f}", f"{used / keys:.1f}")

    print_table(["Carets in 10,000 lines", "Frames for a key", "ms a frame", "ms a key"])
    for carets in [1, 100]:
        measure(carets)


def main() -> None:
    parts = {part.__name__: part for part in (start, rest, reloads, rate, browsing, typing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    print_hardware()
    for name in arguments.parts or parts:
        parts[name](arguments.binary.resolve())


if __name__ == "__main__":
    main()
