"""Times a Shadertoy project on OpenGL, and prints what `shadepad render --timings` would. The peer of frames.py."""
import argparse
import json
import os
import re
import time
from pathlib import Path
from typing import Any

import moderngl  # type: ignore
from PIL import Image  # type: ignore

from common import Project, read_project

FPS = 60
TARGETS = {"buffer": "f4", "image": "f1"}
COVER = "#version 300 es\nvoid main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1); }"
FRAGMENT = """#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 peer_colour;
{code}
void main() {{ vec4 colour = vec4(0); mainImage(colour, gl_FragCoord.xy); peer_colour = {result}; }}
"""


def can_draw(project: Project) -> bool:
    """It has only flat pictures, buffers and an idle keyboard to read, and draws the same on any day."""
    buffers = {output["id"] for tab in project.passes if tab["type"] == "buffer" for output in tab["outputs"]}

    def is_plain(channel: dict[str, Any]) -> bool:
        is_known = channel["ctype"] in ("texture", "keyboard") or channel["id"] in buffers
        return is_known and channel["sampler"]["srgb"] == "false"

    return all(
        tab["type"] in ("common", *TARGETS) and "iDate" not in tab["code"] and all(map(is_plain, tab["inputs"]))
        for tab in project.passes
    )


class Tab:
    """A pass, which draws to each of its two targets in turn."""

    def __init__(self, gl: Any, tab: dict[str, Any], common: str, size: tuple[int, int]) -> None:
        self.channels: list[dict[str, Any]] = tab["inputs"]
        self.id = tab["outputs"][0]["id"] if tab["outputs"] else None
        # Browsers zero an `out` parameter, and many shaders rely on it. Mesa does not.
        code = re.sub(r"(mainImage\s*\(\s*)out\b", r"\1inout", f"{common}\n{tab['code']}")
        result = "colour" if tab["type"] == "buffer" else "vec4(colour.rgb, 1)"
        began = time.perf_counter()
        self.program = gl.program(vertex_shader=COVER, fragment_shader=FRAGMENT.format(code=code, result=result))
        self.link_time = 1000 * (time.perf_counter() - began)
        self.cover = gl.vertex_array(self.program, [])
        self.targets = [gl.framebuffer(gl.texture(size, 4, dtype=TARGETS[tab["type"]])) for _ in range(2)]
        for target in self.targets:
            target.clear()

    def draw(self, uniforms: dict[str, Any]) -> None:
        for name, value in uniforms.items():
            if uniform := self.program.get(name, None):
                # The driver drops the unused end of an array.
                values = value[:uniform.array_length] if isinstance(value, list) else [value]
                uniform.value = values if len(values) > 1 else values[0]
        self.targets.reverse()
        self.targets[0].use()
        self.cover.render(vertices=3)


class Player:
    def __init__(self, project: Project, size: tuple[int, int], media: Path) -> None:
        self.gl = gl = moderngl.create_standalone_context(backend="egl", require=330)
        self.size = size
        common = "\n".join(tab["code"] for tab in project.passes if tab["type"] == "common")
        self.tabs = [Tab(gl, tab, common, size) for kind in TARGETS for tab in project.passes if tab["type"] == kind]
        self.black = gl.texture((1, 1), 4, bytes([0, 0, 0, 255]))
        channels = [channel for tab in self.tabs for channel in tab.channels]
        self.samplers = {id(channel): self.sampler(channel) for channel in channels}
        self.fixed = {id(channel): self.load(channel, media) for channel in channels if channel["ctype"] != "buffer"}

    def sampler(self, channel: dict[str, Any]) -> Any:
        kind = "nearest" if channel["ctype"] == "keyboard" else channel["sampler"]["filter"]
        near = moderngl.NEAREST if kind == "nearest" else moderngl.LINEAR
        far = moderngl.LINEAR_MIPMAP_LINEAR if kind == "mipmap" else near
        repeats = channel["sampler"]["wrap"] == "repeat"
        return self.gl.sampler(filter=(far, near), repeat_x=repeats, repeat_y=repeats)

    def load(self, channel: dict[str, Any], media: Path) -> Any:
        if channel["ctype"] == "keyboard":
            return self.gl.texture((256, 3), 1, bytes(256 * 3))
        picture = Image.open(media / Path(channel["src"]).name).convert("RGBA")
        row_order = -1 if channel["sampler"]["vflip"] == "true" else 1
        texture = self.gl.texture(picture.size, 4, picture.tobytes("raw", "RGBA", 0, row_order))
        texture.build_mipmaps()
        return texture

    def bind(self, channel: dict[str, Any]) -> tuple[int, int, int]:
        """Returns its resolution."""
        if not (texture := self.fixed.get(id(channel))):
            texture = next(tab for tab in self.tabs if tab.id == channel["id"]).targets[0].color_attachments[0]
            if channel["sampler"]["filter"] == "mipmap":
                texture.build_mipmaps()
        texture.use(channel["channel"])
        self.samplers[id(channel)].use(channel["channel"])
        return texture.width, texture.height, 1

    def milliseconds_for(self, frame: int, start: float) -> float:
        began = time.perf_counter()
        uniforms = {"iTime": start + frame / FPS, "iTimeDelta": 1 / FPS, "iFrameRate": FPS, "iFrame": frame}
        fixed = {"iResolution": (*self.size, 1), "iSampleRate": 44100, **{f"iChannel{n}": n for n in range(4)}}
        for tab in self.tabs:
            channels, sizes = {channel["channel"]: channel for channel in tab.channels}, [(0, 0, 0)] * 4
            for unit in range(4):
                self.black.use(unit)
                if unit in channels:
                    sizes[unit] = self.bind(channels[unit])
            tab.draw({**uniforms, **fixed, "iChannelResolution": sizes})
        self.gl.finish()
        return 1000 * (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--size", type=lambda text: tuple(map(int, text.split("x"))), required=True)
    parser.add_argument("--time", type=float, required=True)
    parser.add_argument("--frames", type=int, required=True)
    parser.add_argument("--media", type=Path, required=True)
    options = parser.parse_args()

    # As in a browser, and in shadepad, variables start at zero.
    os.environ["glsl_zero_init"] = "true"
    player = Player(read_project(options.project), options.size, options.media)
    frames = [{"milliseconds": player.milliseconds_for(frame, options.time)} for frame in range(options.frames)]
    adapter = f"{player.gl.info['GL_RENDERER']} {player.gl.info['GL_VERSION']}"
    link_time = sum(tab.link_time for tab in player.tabs)
    print(json.dumps({"adapter": adapter, "frames": frames, "milliseconds_to_link": link_time}))


if __name__ == "__main__":
    main()
