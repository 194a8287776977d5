#!/usr/bin/env python3
"""Counts the frames of the window and of the sketch, beside a shader that loops TURNS times for each pixel.

Usage: scripts/interface_rate.py BINARY TURNS. Needs Xvfb and xdotool.
"""
import mmap
import os
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

SECONDS = 10
MARK = b"\1\2\3"
# Its left edge differs in every frame.
SHADER = """uniform vec2 u_resolution; uniform float u_time; uniform int turns = %d;
void main() {
    vec2 p = gl_FragCoord.xy / u_resolution.y;
    float sum = 0.0;
    for (int i = 0; i < turns; i++) sum += sin(0.05 * p.x * float(i) + u_time + cos(0.03 * p.y * float(i)));
    gl_FragColor = gl_FragCoord.x < 4.0 ? fract(u_time * vec4(1, 16, 0, 0)) : vec4(0.5 + 0.02 * sum);
}"""


def count(screen: mmap.mmap) -> str:
    """A mark is written into Xvfb's screen, and each frame of the window wipes it out."""
    header = struct.unpack(">25I", screen[:100])
    starts = (header[0] + 12 * header[19] + y * header[12] + 4 * x for x, y in [(700, 3), (1, 100)])
    bar, edge = (slice(at, at + 3) for at in starts)
    screen[bar], seen, pictures, times = MARK, screen[edge], 0, [time.monotonic()]
    while time.monotonic() < times[0] + SECONDS:
        if screen[bar] != MARK:
            screen[bar] = MARK
            times.append(time.monotonic())
        pictures, seen = pictures + (screen[edge] != seen), screen[edge]
        time.sleep(0.002)
    longest = max(later - earlier for earlier, later in zip(times, times[1:]))
    window, sketch = (len(times) - 1) / SECONDS, pictures / SECONDS
    return f"window {window:.1f} fps, longest frame {1000 * longest:.0f} ms, sketch {sketch:.1f} fps"


def main(binary: str, turns: str) -> None:
    with ExitStack() as stack:

        def run(*command: str | Path, stdout: int | None = None) -> subprocess.Popen[str]:
            process = stack.enter_context(subprocess.Popen(command, stdout=stdout, text=True))
            stack.callback(process.terminate)
            return process

        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "a.frag").write_text(SHADER % int(turns))
        options = "-displayfd 1 -nolisten tcp -nocursor -noreset -screen 0 1280x720x24 -fbdir".split()
        server = run("Xvfb", *options, folder, stdout=subprocess.PIPE)
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_STATE_HOME=str(folder))
        run(binary, folder / "a.frag", "--size", "1280x720")
        screen = mmap.mmap(stack.enter_context(open(folder / "Xvfb_screen0", "r+b")).fileno(), 0)
        time.sleep(5)
        print("left alone:    ", count(screen))
        run("xdotool", *"mousemove 300 300 sleep 0.1 mousemove 309 300 sleep 0.1".split() * 5 * (SECONDS + 2))
        time.sleep(1)
        print("pointer moving:", count(screen))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
