#!/usr/bin/env python3
"""Compares the frame times of heavy Shadertoy projects in shadepad and on OpenGL. It needs moderngl and Pillow.

Each side draws a few frames in a process of its own, and waits for each. The first, in which the driver compiles, does
not count; of the others the fastest does.
"""
import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image  # type: ignore

import common
import opengl
from common import Project

# What `--choose 0` found, with Mesa 22.3 as the system's OpenGL.
HEAVY = """
3ltBDr 3sGcDy 4lVSDc 4s2yDV 7l3SDn 7scyDl MlGfDG Mtf3z2 NdXXzj NlsGDl WdKBDd WdfXW7 WlV3W3
WtyXzt Xf2czW XlSSRd cddBRr mdccDN mlyfWw slsfRs tt3cDH ttXBWS wlGcWG wlfGDH ws2XRR wttBzM
""".split()
EVERY, COUNT = 200, 26
SIZE, SURVEY_SIZE = "192x108", "64x36"
START, WARM_UP, COUNTED = 1.5, 1, 4
PATIENCE, SURVEY_PATIENCE = 120, 5
IMAGE_SIDE = 256


@dataclass
class Side:
    name: str
    command: list[str | Path]
    environment: dict[str, str] = field(default_factory=dict)
    adapter: str = "no adapter"

    def milliseconds(self, project: Project, media: Path, size: str, patience: float) -> float | None:
        """None if it fails or takes too long."""
        options = ["--size", size, "--time", str(START), "--frames", str(WARM_UP + COUNTED), "--media", str(media)]
        command, environment = [*self.command, project.path, *options], {**os.environ, **self.environment}
        try:
            done = subprocess.run(command, env=environment, capture_output=True, check=True, timeout=patience)
        except subprocess.CalledProcessError as error:
            print(f"{self.name} failed on {project.id}:", error.stderr.decode(errors="replace"), file=sys.stderr)
            return None
        except subprocess.TimeoutExpired:
            return None
        timings = json.loads(done.stdout)
        self.adapter = timings["adapter"]
        return min(float(frame["milliseconds"]) for frame in timings["frames"][WARM_UP:])


def write_pictures(project: Project, media: Path) -> None:
    """Smooth noise takes the place of the site's stock images, so that both sides read the same texels."""
    for channel in (channel for tab in project.passes for channel in tab["inputs"] if channel["ctype"] == "texture"):
        name = Path(channel["src"]).name
        noise = Image.frombytes("RGB", (32, 32), random.Random(name).randbytes(32 * 32 * 3))
        noise.resize((IMAGE_SIDE, IMAGE_SIDE)).save(media / name)


def choose(archive: Path, offset: int, peer: Side, media: Path) -> list[str]:
    """The slowest of a sample on OpenGL, of those that it compiles and draws in good time. It needs an idle machine."""
    times = {}
    for project in map(common.read_project, sorted(archive.glob("*.json"))[offset::EVERY]):
        if project.passes and opengl.can_draw(project):
            write_pictures(project, media)
            times[project.id] = peer.milliseconds(project, media, SURVEY_SIZE, SURVEY_PATIENCE) or 0
    chosen = sorted(sorted(times, key=times.__getitem__)[-COUNT:])
    print(f"The heaviest of {len(times)}:", *chosen)
    return chosen


def compare(projects: Sequence[Project], ours: Side, peers: Sequence[Side], media: Path, size: str) -> bool:
    """Says whether every side drew every project."""
    ratios: dict[str, dict[str, float]] = {peer.name: {} for peer in peers}
    common.print_table(["Project", "shadepad, ms", *(cell for peer in peers for cell in (f"{peer.name}, ms", "Ratio"))])
    for project in projects:
        write_pictures(project, media)
        own = ours.milliseconds(project, media, size, PATIENCE)
        cells = [project.id, f"{own:.1f}" if own else "failed"]
        for peer in peers:
            other = peer.milliseconds(project, media, size, PATIENCE)
            cells += [f"{other:.1f}" if other else "failed", f"{own / other:.2f}" if own and other else ""]
            if own and other:
                ratios[peer.name][project.id] = own / other
        common.print_row(*cells)

    print(f"\nshadepad: {ours.adapter}")
    for peer in (peer for peer in peers if ratios[peer.name]):
        found = ratios[peer.name]
        worst = max(found, key=found.__getitem__)
        print(f"{peer.name}: {peer.adapter}")
        print(f"  geometric mean of {len(found)} ratios: {common.geometric_mean(list(found.values())):.2f}", end="; ")
        print(f"median: {statistics.median(found.values()):.2f}", end="; ")
        print(f"worst: {found[worst]:.2f} ({worst}); above 1.5: {sum(ratio > 1.5 for ratio in found.values())}")
    return all(len(found) == len(projects) for found in ratios.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the folder of ID.json files")
    parser.add_argument("ids", nargs="*", default=HEAVY, help=f"projects, in place of the usual {COUNT}")
    parser.add_argument("--choose", type=int, metavar="N", help=f"choose anew, from every {EVERY}th after the first N")
    parser.add_argument("--other-opengl", metavar="DIR", help="also time the Mesa whose libraries lie in this folder")
    parser.add_argument("--binary", type=Path, default=common.BINARY)
    parser.add_argument("--size", default=SIZE)
    options = parser.parse_args()

    ours = Side("shadepad", [options.binary, "render", "--timings", "--cold-start"])
    peers = [Side("OpenGL", [sys.executable, "-B", opengl.__file__])]
    if options.other_opengl:
        peers.append(Side("Other OpenGL", peers[0].command, {"LD_LIBRARY_PATH": options.other_opengl}))
    common.print_hardware()
    with tempfile.TemporaryDirectory() as name:
        media = Path(name)
        ids = options.ids if options.choose is None else choose(options.archive, options.choose, peers[0], media)
        projects = [common.read_project(options.archive / f"{it}.json") for it in ids]
        return 0 if compare(projects, ours, peers, media, options.size) else 1


if __name__ == "__main__":
    sys.exit(main())
