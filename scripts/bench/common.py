"""What the benchmarks share: the archive, a screen of their own with the app on it, and the printing of results."""
import json
import math
import mmap
import os
import platform
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "shadepad"
Colour = tuple[int, int, int]

# A driver that remembers shaders from an earlier run would flatter every figure.
os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"


@dataclass(frozen=True)
class Project:
    """One of the Shadertoy archive."""

    path: Path
    # Each as the site's API gives it, with its `type`, `code`, `inputs` and `outputs`.
    passes: list[dict[str, Any]]

    @property
    def id(self) -> str:
        return self.path.stem


def read_project(path: Path) -> Project:
    """The archive holds a few error replies, which have no passes."""
    return Project(path, json.loads(path.read_bytes()).get("Shader", {}).get("renderpass", []))


def projects(folder: Path, every: int = 1) -> Iterator[Project]:
    """One in `every` of those in the archive's folder, in the order of their names."""
    return (project for project in map(read_project, sorted(folder.glob("*.json"))[::every]) if project.passes)


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[str]]:
    """A process that does not outlive the block. The options are those of `Popen`."""
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


class Screen:
    """An Xvfb whose pixels are mapped into this process, so that reading one takes a microsecond."""

    def __init__(self, display: str, folder: Path, pixels: mmap.mmap) -> None:
        # For the benchmark's own files too. It is removed at the end.
        self.folder = folder
        self.environment = {"DISPLAY": display, "XDG_CONFIG_HOME": str(folder), "XDG_STATE_HOME": str(folder)}
        self._pixels = pixels
        # An XWD file: a header, a table of colours, and rows of blue, green, red and a spare byte.
        header = struct.unpack(">25I", pixels[:100])
        self._start, self._row = header[0] + 12 * header[19], header[12]

    def _bytes_at(self, x: int, y: int) -> slice:
        start = self._start + y * self._row + 4 * x
        return slice(start, start + 3)

    def pixel(self, x: int, y: int) -> Colour:
        """Counted from the top left."""
        blue, green, red = self._pixels[self._bytes_at(x, y)]
        return red, green, blue

    def mark(self, x: int, y: int, colour: Colour) -> None:
        """Paints a pixel, which the next frame of the window above it wipes out."""
        self._pixels[self._bytes_at(x, y)] = bytes(reversed(colour))

    @contextmanager
    def run(self, *command: str | Path, env: Mapping[str, str] = {}, **options: Any) -> Iterator[subprocess.Popen[str]]:
        """Runs a program on this screen, with settings of its own, until the block ends."""
        environment = {**os.environ, **self.environment, **env}
        environment.pop("WAYLAND_DISPLAY", None)
        with running(command, env=environment, **options) as process:
            yield process

    def xdotool(self, *words: str | int) -> None:
        subprocess.run(["xdotool", *map(str, words)], env={**os.environ, **self.environment}, check=True)


@contextmanager
def open_screen(width: int = 1280, height: int = 720) -> Iterator[Screen]:
    """It has no window manager, so a window lies at the top left, and takes keys only after `windowfocus`."""
    options = f"-displayfd 1 -nolisten tcp -nocursor -noreset -screen 0 {width}x{height}x24 -fbdir".split()
    with tempfile.TemporaryDirectory() as name, running(["Xvfb", *options, name], stdout=subprocess.PIPE) as server:
        number = server.stdout.readline().strip() if server.stdout else ""
        if not number:
            raise SystemExit("Xvfb did not start")
        with open(Path(name, "Xvfb_screen0"), "r+b") as file, mmap.mmap(file.fileno(), 0) as pixels:
            yield Screen(f":{number}", Path(name), pixels)


def wait_for(condition: Callable[[], bool], what: str, patience: float = 60, interval: float = 0.0005) -> float:
    """Returns the `time.perf_counter()` at which the condition was first seen to hold."""
    limit = time.perf_counter() + patience
    while not condition():
        if time.perf_counter() > limit:
            raise TimeoutError(f"waited {patience} s for {what}")
        time.sleep(interval)
    return time.perf_counter()


def save(path: Path, text: str) -> None:
    """As editors do: the text is written beside the file, and then takes its place."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text)
    draft.replace(path)


def cpu_seconds(pid: int) -> float:
    """What all threads of a process have used so far."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20


def quantile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[round((len(ordered) - 1) * share)]


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def print_row(*cells: object) -> None:
    """Of a table in Markdown, as the manual has it."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> None:
    """Each row is printed as soon as it is made."""
    print()
    print_row(*headings)
    print_row(*["---"] * len(headings))
    for row in rows:
        print_row(*row)


def print_hardware() -> None:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    model = next(models, platform.machine())
    driver = os.environ.get("VK_ICD_FILENAMES", "the system's")
    print(f"{model}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}; Vulkan driver: {driver}")
