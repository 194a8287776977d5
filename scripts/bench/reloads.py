#!/usr/bin/env python3
"""Times real shaders in the real window, from a save to the new pixels on the screen. It needs Xvfb and xdotool.

Each shader is wrapped so that a number in its text colours its corner. Code is edited while the sketch is paused, and
the driver's share of that wait is what the app logs: creating the pipeline, and running the queue for the first frame.
Numbers are edited while it plays. The peer is OpenGL, which has to compile again for either kind of edit.
"""
import argparse
import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import common
from common import Project, Screen

EVERY, SHARES = 40, (0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95)
WIDTH, HEIGHT = 320, 180
SLOWEST_FRAME = 200
CODE_EDITS, NUMBER_EDITS, DRAG_SECONDS = 5, 9, 1.5
WRAPPED = """#define mainImage wrapped
{code}
#undef mainImage
void mainImage(out vec4 colour_, in vec2 place_) {{
    wrapped(colour_, place_);
    if (place_.x < 8.0 && place_.y < 8.0) colour_ = vec4({mark}.0 / 255.0, 0.2, 0.4, 1.0){more};
    else if (place_.x < 16.0 && place_.y < 8.0) colour_ = vec4(float(iFrame & 255) / 255.0, 0.0, 0.0, 1.0);
}}
"""


@dataclass
class Result:
    """Medians, in milliseconds."""

    project: Project
    opengl: float
    code: float
    beyond_driver: float
    frame: float
    numbers: float
    drag: float


def opengl(project: Project) -> tuple[float, float]:
    """The milliseconds to its first image, and to its second."""
    options = ["--size", f"{WIDTH}x{HEIGHT}", "--time", "0", "--frames", "2", "--media", "."]
    peer = [sys.executable, "-B", str(Path(__file__).with_name("opengl.py")), str(project.path), *options]
    timings = json.loads(subprocess.run(peer, capture_output=True, check=True).stdout)
    first, second = (frame["milliseconds"] for frame in timings["frames"])
    return timings["milliseconds_to_link"] + first, second


def sample(archive: Path) -> list[Project]:
    """Projects of one pass without inputs, from short to long, that OpenGL draws in good time."""
    def is_plain(project: Project) -> bool:
        tab = project.passes[0]
        is_wrappable = not re.search(r"#\s*define\s+mainImage|iDate", tab["code"])
        return len(project.passes) == 1 and tab["type"] == "image" and not tab["inputs"] and is_wrappable

    plain = sorted(filter(is_plain, common.projects(archive, EVERY)), key=lambda it: len(it.passes[0]["code"]))
    shorter = (reversed(plain[:round(share * len(plain))]) for share in SHARES)
    return [next(it for it in projects if opengl(it)[1] < SLOWEST_FRAME) for projects in shorter]


class Author:
    """Saves versions of one shader, and sees when each shows."""

    def __init__(self, screen: Screen, project: Project) -> None:
        self.screen, self.code = screen, project.passes[0]["code"]
        self.path, self.log = screen.folder / f"{project.id}.glsl", screen.folder / "log"
        self.marks, self.terms = itertools.cycle(range(1, 256)), 0
        self.mark = self.save()

    def save(self) -> int:
        self.mark = next(self.marks)
        # Too little to see, but the driver cannot know.
        more = " + 1e-9 * sin(iTime * place_.x)" * self.terms
        common.save(self.path, WRAPPED.format(code=self.code, mark=self.mark, more=more))
        return self.mark

    def corner(self) -> common.Colour:
        return self.screen.pixel(2, HEIGHT - 3)

    def await_mark(self) -> float:
        return common.wait_for(lambda: self.corner() == (self.mark, 51, 102), f"{self.path.name} to show")

    def edit(self) -> float:
        began = time.perf_counter()
        self.save()
        return 1000 * (self.await_mark() - began)

    def edit_code(self) -> tuple[float, float]:
        """The wait, and the part of it that is not the driver's."""
        self.terms += 1
        told = len(self.log.read_text())
        wait = self.edit()
        return wait, wait - sum(map(float, re.findall(r"the driver took ([\d.]+) ms", self.log.read_text()[told:])))

    def frame(self) -> float:
        """From one image to the next."""
        def next_frame() -> float:
            seen = self.screen.pixel(12, HEIGHT - 3)
            return common.wait_for(lambda: self.screen.pixel(12, HEIGHT - 3) != seen, "a frame")

        times = [next_frame() for _ in range(20)]
        return 1000 * statistics.median(after - before for before, after in itertools.pairwise(times))

    def drag(self, frame: float) -> float:
        """The time from one new image to the next, while numbers change twice in each frame."""
        began = time.perf_counter()
        saved, seen = began, {self.corner()}
        while (now := time.perf_counter()) - began < DRAG_SECONDS:
            if 1000 * (now - saved) > frame / 2:
                saved, _ = now, self.save()
            seen.add(self.corner())
            time.sleep(0.001)
        return 1000 * DRAG_SECONDS / max(len(seen) - 1, 1)


def await_rest(pid: int) -> None:
    """Until the pipelines that are made in the background are there."""
    used = -1.0
    while used + 0.02 < (used := common.cpu_seconds(pid)):
        time.sleep(0.4)


def measure(screen: Screen, binary: Path, project: Project) -> Result:
    author = Author(screen, project)
    command: list[str | Path] = [binary, author.path, "--no-ui", "--size", f"{WIDTH}x{HEIGHT}"]
    screen.mark(2, HEIGHT - 3, (0, 0, 0))
    with author.log.open("w") as log, screen.run(*command, env={"RUST_LOG": "shadepad=debug"}, stderr=log) as app:
        author.await_mark()
        screen.xdotool("search", "--name", " - shadepad$", "windowfocus", "--sync", "key", "space")
        code = []
        for _ in range(CODE_EDITS):
            await_rest(app.pid)
            code.append(author.edit_code())
        await_rest(app.pid)
        screen.xdotool("key", "space")
        frame, numbers = author.frame(), []
        for index in range(NUMBER_EDITS):
            # Saves fall evenly over a frame.
            time.sleep(0.05 + frame / 1000 * index / NUMBER_EDITS)
            numbers.append(author.edit())
        drag = author.drag(frame)
    waits, beyond = (statistics.median(edit[part] for edit in code) for part in range(2))
    return Result(project, opengl(project)[0], waits, beyond, frame,
                  statistics.median(numbers), drag)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the folder of ID.json files")
    parser.add_argument("ids", nargs="*", help=f"projects, in place of {len(SHARES)} of all lengths")
    parser.add_argument("--binary", type=Path, default=common.BINARY)
    options = parser.parse_args()

    projects = [common.read_project(options.archive / f"{it}.json") for it in options.ids] or sample(options.archive)
    common.print_hardware()
    common.print_table(["Project", "Bytes", "OpenGL, ms", "Code", "Beyond the driver", "Frame", "Numbers", "Drag"])
    results = []
    with common.open_screen() as screen:
        for project in projects:
            results.append(it := measure(screen, options.binary, project))
            times = (it.opengl, it.code, it.beyond_driver, it.frame, it.numbers, it.drag)
            common.print_row(project.id, len(project.passes[0]["code"]), *(f"{time:.1f}" for time in times))

    code, numbers = (statistics.median(getattr(it, kind) for it in results) for kind in ("code", "numbers"))
    print(f"\nMedians: OpenGL {statistics.median(it.opengl for it in results):.0f} ms, code {code:.0f} ms, "
          f"numbers {numbers:.1f} ms, which is {code / numbers:.1f} times sooner.")
    prompt = sum(it.beyond_driver <= 20 for it in results)
    print(f"Of {len(results)}, code shows within 20 ms of the driver in {prompt}.")
    print(f"Numbers show within 2 frames and 10 ms in {sum(it.numbers <= 2 * it.frame + 10 for it in results)}, "
          f"and within 2 frames of a drag and 10 ms in {sum(it.numbers <= 2 * it.drag + 10 for it in results)}.")


if __name__ == "__main__":
    main()
