"""What surrounds a random shader: its declarations, and an Amber script."""

import re
import textwrap
from typing import Iterable

from .reals import declare_helpers
from .tree import Node, Program, indent, mentions

DATA_WORDS = 64
FRAME_SIDE = 8
# Words in a `Row`, and in a pixel.
ROW_WORDS = 8
PIXEL_WORDS = 4

# Each is printed only if it is used, so later ones may use earlier ones.
COMMON = {
    "inputs": "layout(binding = 0) readonly buffer Inputs { uint inputs[]; };",
    "uniforms": "layout(binding = 1) uniform Uniforms { uvec4 uniforms[16]; };",
    "pushed": "layout(push_constant) uniform Pushed { uvec4 pushed; };",
    "picture": "layout(binding = 2) uniform usampler2D picture;",
    "rows": "struct Row { uint hash; uint words[3]; uvec4 quad; };\n"
            "layout(binding = 3) buffer Rows { Row rows[]; };",
    "totals": "layout(binding = 4) buffer Totals { uint totals[4]; };",
    "hash": "uint hash = 1u;",
    # These two keep a low precision from spreading to their callers.
    "whole": "int whole(float x) { return int(x); }",
    "high": "int high(int x) { return x; }",
    "medium": "mediump float medium(float x) { return x; }",
    "MEDIUM": "#define MEDIUM(x) medium(float(x))",
    "fold": "uint fold(uvec4 v) { return v.x + 3u * v.y + (v.z ^ 5u * v.w); }",
    "carry": "uint carry(uint a, uint b) { uint c; uaddCarry(a, b, c); "
             "return c; }",
    "productHigh": "\n".join(
        f"{t} productHigh({t} a, {t} b) {{ {t} h, l; "
        f"{t[0]}mulExtended(a, b, h, l); return h; }}"
        for t in ("uint", "int")),
    **declare_helpers(),
}
OF_STAGE = {
    "compute": {
        "ID": "#define ID gl_GlobalInvocationID.x",
        "tile": "shared uint tile[SIZE];",
        "own": "shared uint own[SIZE][3];",
        "finish": "void finish() { rows[ID].hash = hash; }"},
    "fragment": {
        "ID": f"#define ID (uint(gl_FragCoord.y) * {FRAME_SIDE}u + "
              "uint(gl_FragCoord.x))",
        "pixel": "layout(location = 0) in vec2 pixel;",
        "corner": "layout(location = 1) flat in uvec4 corner;",
        "uv": "layout(location = 2) in vec2 uv;",
        "sampled": "uvec4 sampled = texture(picture, uv);",
        "finish": "layout(location = 0) out uvec4 color;\n"
                  "void finish() { color = uvec4(hash, 1u, ~hash, 7u); }"},
}
EXTENSIONS = {
    r"\d_t\b|[\da-f]ul\b|\dhf\b": [
        "GL_EXT_shader_explicit_arithmetic_types"],
    r"\bspirv_": ["GL_EXT_spirv_intrinsics"],
    r"\bdemote\b": ["GL_EXT_demote_to_helper_invocation"],
    r"\bsubgroup": [f"GL_KHR_shader_subgroup_{name}" for name in (
        "arithmetic", "ballot", "clustered", "shuffle", "vote")],
}
DEVICE_FEATURES = {
    r"int8_t": "Float16Int8Features.shaderInt8",
    r"int16_t": "shaderInt16",
    r"int64_t|[\da-f]ul\b": "shaderInt64",
    r"float16_t|\dhf\b": "Float16Int8Features.shaderFloat16",
}
VERTEX_SHADER = f"""\
SHADER vertex corners GLSL
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 pixel;
layout(location = 1) flat out uvec4 corner;
layout(location = 2) out vec2 uv;
void main() {{
  gl_Position = position;
  uv = position.xy * 0.5 + 0.5;
  pixel = uv * {FRAME_SIDE}.0 - 0.5;
  corner = uvec4(uv * 77.0, 3, 0x12345);
}}
END"""


def declare_environment(stage: str) -> list[Node]:
    return [Node(text, declares=name)
            for name, text in (COMMON | OF_STAGE[stage]).items()]


def get_glsl(program: Program) -> str:
    text = indent("\n".join((*program.modes, str(program.source))))
    lines = ["#version 450"]
    if program.lacks_storage:
        lines.append("#extension GL_EXT_scalar_block_layout : require")
        text = re.sub(r"\) readonly buffer (\w+ \{ uint \w+)\[\]",
                      rf", std430) uniform \1[{DATA_WORDS}]", text)
    lines += [f"#extension {name} : require"
              for pattern, names in EXTENSIONS.items()
              if re.search(pattern, text) for name in names]
    if program.stage == "compute":
        lines += [f"const uint SIZE = {program.size}u;",
                  "layout(local_size_x = SIZE) in;"]
    if mentions(text, "own"):
        text = text.replace("void main() {\n", "void main() {\n  own["
                            "gl_LocalInvocationIndex] = uint[](ID, 0u, 1u);\n")
    return "\n".join((*lines, text))


def get_outputs(program: Program) -> dict[str, int]:
    """The buffers that the shader writes, with the words in a line."""
    glsl = get_glsl(program)
    widths = {"rows": ROW_WORDS, "totals": 4, "color": PIXEL_WORDS}
    return {name: widths[name] for name in widths if mentions(glsl, name)}


def declare_buffer(name: str, words: Iterable[int]) -> str:
    data = textwrap.fill(" ".join(map(str, words)), 80)
    return f"BUFFER {name} DATA_TYPE uint32 DATA\n{data}\nEND"


def get_script(program: Program) -> str:
    """A script that runs `program`, and expects nothing yet."""
    glsl = get_glsl(program)
    side = f"WIDTH {FRAME_SIDE} HEIGHT {FRAME_SIDE}"
    storage = "BIND BUFFER {} AS storage DESCRIPTOR_SET 0 BINDING {}".format
    source = storage
    if program.lacks_storage:
        source = "BIND BUFFER {} AS uniform DESCRIPTOR_SET 0 BINDING {}".format
    resources = {
        "inputs": (declare_buffer("inputs", program.data),
                   source("inputs", 0)),
        "uniforms": (
            declare_buffer("uniforms", reversed(program.data)),
            "BIND BUFFER uniforms AS uniform DESCRIPTOR_SET 0 BINDING 1"),
        "pushed": (declare_buffer("pushed", program.data[8:12]),
                   "BIND BUFFER pushed AS push_constant"),
        "picture": (
            f"IMAGE picture DATA_TYPE vec4<uint32> DIM_2D {side} "
            "SERIES_FROM 5 INC_BY 7919\nSAMPLER nearest",
            "BIND BUFFER picture AS combined_image_sampler SAMPLER nearest "
            "DESCRIPTOR_SET 0 BINDING 2"),
        "rows": ("BUFFER rows DATA_TYPE uint32 SIZE "
                 f"{program.size * program.groups * ROW_WORDS} FILL 0",
                 storage("rows", 3)),
        "totals": ("BUFFER totals DATA_TYPE uint32 SIZE 4 FILL 0",
                   storage("totals", 4)),
        "reals": (declare_buffer("reals", program.reals), source("reals", 5)),
        "color": (f"IMAGE color DATA_TYPE vec4<uint32> DIM_2D {side} FILL 0",
                  "BIND BUFFER color AS color LOCATION 0")}
    used = [resources[name] for name in resources if mentions(glsl, name)]

    lines = [f"DEVICE_FEATURE {feature}" for pattern, feature
             in DEVICE_FEATURES.items() if re.search(pattern, glsl)]
    pipeline = ["ATTACH shader", *(binding for _, binding in used)]
    if program.stage == "compute":
        kind, run = "compute", f"{program.groups} 1 1"
    else:
        extent = f"SIZE {FRAME_SIDE} {FRAME_SIDE}"
        kind, run = "graphics", f"DRAW_RECT POS 0 0 {extent}"
        lines.append(VERTEX_SHADER)
        pipeline = ["ATTACH corners", *pipeline, f"FRAMEBUFFER_{extent}"]
    return "\n".join((
        *lines, f"SHADER {program.stage} shader GLSL TARGET_ENV spv1.3", glsl,
        "END", "", *(declaration for declaration, _ in used), "",
        f"PIPELINE {kind} pipeline", *("  " + line for line in pipeline), "END",
        f"RUN pipeline {run}", ""))


def get_expectations(name: str, columns: int, contents: bytes) -> str:
    words = memoryview(contents).cast("I")
    return "".join(
        f"EXPECT {name} IDX {4 * start} EQ "
        f"{' '.join(map(str, words[start:start + columns]))}\n"
        for start in range(0, len(words), columns))
