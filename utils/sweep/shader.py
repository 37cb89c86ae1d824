"""A compute shader, in SPIR-V assembly, that applies functions to a buffer.

Invocation N reads row N of `arguments` and writes row N of `results`. Every
value travels as a 32-bit word, so that the script changes no bits. Numbers
stand for the names that older assemblers lack.
"""

import itertools
import math
from typing import Sequence

from .functions import Function
from .shapes import Shape
from .variants import (DEFAULT, NO_CONTRACTION, NO_FAST_MATH, Controls,
                       Precision)

GROUP_SIZE = 64

DECORATIONS = """\
OpDecorate %id BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %arguments DescriptorSet 0
OpDecorate %arguments Binding 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 1"""
DECLARATIONS = """\
%void = OpTypeVoid
%signature = OpTypeFunction %void
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%uvec3 = OpTypeVector %u32 3
%words = OpTypeRuntimeArray %u32
%block = OpTypeStruct %words
%to_block = OpTypePointer StorageBuffer %block
%to_word = OpTypePointer StorageBuffer %u32
%to_id = OpTypePointer Input %uvec3
%zero = OpConstant %u32 0
%id = OpVariable %to_id Input
%arguments = OpVariable %to_block StorageBuffer
%results = OpVariable %to_block StorageBuffer"""


class Shader:
    def __init__(self, precision: Precision, controls: Controls) -> None:
        self.precision = precision
        self.controls = controls
        self.real = f"%f{precision.declared.width}"
        self.stored = f"%f{precision.stored.width}"
        self.names = (f"%{number}" for number in itertools.count(1))
        self.decorations: list[str] = []
        self.declarations = {"OpConstant %u32 0": "%zero"}
        self.variables: list[str] = []
        self.body: list[str] = []
        # The words in a row of each buffer.
        self.columns = {"arguments": 0, "results": 0}

    def declare(self, text: str) -> str:
        if text not in self.declarations:
            self.declarations[text] = next(self.names)
        return self.declarations[text]

    def emit(self, *words: object) -> str:
        name = next(self.names)
        self.body.append(f"{name} = {' '.join(map(str, words))}")
        return name

    def get_type(self, shape: Shape) -> str:
        if not shape.is_real:
            return "%u32"
        if shape.columns > 1:
            column = self.get_type(Shape(shape.rows))
            return self.declare(f"OpTypeMatrix {column} {shape.columns}")
        if shape.rows > 1:
            return self.declare(f"OpTypeVector {self.real} {shape.rows}")
        return self.real

    def next_word(self, buffer: str) -> str:
        column = self.declare(f"OpConstant %u32 {self.columns[buffer]}")
        self.columns[buffer] += 1
        index = self.emit("OpIAdd %u32", f"%{buffer}_row", column)
        return self.emit("OpAccessChain %to_word", f"%{buffer} %zero", index)

    def mark_precise(self, result: str) -> str:
        if self.controls == NO_CONTRACTION:
            self.decorations.append(f"OpDecorate {result} NoContraction")
        return result

    def convert(self, value: str, kind: str) -> str:
        if self.stored == self.real:
            return value
        return self.mark_precise(self.emit("OpFConvert", kind, value))

    def read(self, is_real: bool, constant: int | None) -> str:
        if constant is not None:
            kind = self.stored if is_real else "%u32"
            value = self.declare(f"OpConstant {kind} !{constant:#x}")
        else:
            value = self.emit("OpLoad %u32", self.next_word("arguments"))
            if is_real and self.stored == "%f16":
                value = self.emit("OpUConvert %u16", value)
            if is_real:
                value = self.emit("OpBitcast", self.stored, value)
        return self.convert(value, self.real) if is_real else value

    def read_operand(self, shape: Shape, words: Sequence[int | None]) -> str:
        parts = [self.read(shape.is_real, word) for word in words]
        if len(parts) > 1:
            column = self.get_type(Shape(shape.rows))
            parts = [self.emit("OpCompositeConstruct", column,
                               *parts[start:start + shape.rows])
                     for start in range(0, len(parts), shape.rows)]
        if len(parts) > 1:
            return self.emit("OpCompositeConstruct", self.get_type(shape),
                             *parts)
        return parts[0]

    def write_result(self, shape: Shape, result: str) -> None:
        for index in range(shape.words):
            value = result
            if shape.words > 1:
                path = divmod(index, shape.rows)[shape.columns == 1:]
                value = self.emit("OpCompositeExtract", self.real, value, *path)
            if shape.is_real:
                value = self.convert(value, self.stored)
            if shape.is_real and self.stored == "%f16":
                value = self.emit("OpUConvert %u32",
                                  self.emit("OpBitcast %u16", value))
            elif shape.is_real:
                value = self.emit("OpBitcast %u32", value)
            self.body.append(f"OpStore {self.next_word('results')} {value}")

    def apply(self, function: Function, kind: str, *operands: str) -> str:
        instruction = function.instruction
        if instruction == "OpFmaKHR":
            result = next(self.names)
            # The first line ends the operands of the instruction before it.
            self.body += ["OpNoLine", f"!0x0006114b {kind} {result} "
                          f"{' '.join(operands)} ; OpFmaKHR"]
        elif instruction.startswith("Op"):
            result = self.emit(instruction, kind, *operands)
        else:
            result = self.emit("OpExtInst", kind, "%glsl", instruction,
                               *operands)
        if self.precision.is_relaxed and function.results[0].is_real:
            self.decorations.append(f"OpDecorate {result} RelaxedPrecision")
        return self.mark_precise(result)

    def call(self, function: Function,
             constants: Sequence[int | None] = ()) -> None:
        """Each word of the operands is taken from `constants` or, where that
        has none, from the next column of `arguments`."""
        words = itertools.chain(constants, itertools.repeat(None))
        operands = [
            self.read_operand(shape, list(itertools.islice(words, shape.words)))
            for shape in function.operands]
        kinds = [self.get_type(shape) for shape in function.results]
        if len(kinds) == 1:
            for _ in range(function.repeats):
                operands = [self.apply(function, kinds[0], *operands)]
            results = operands
        elif function.instruction.endswith("Struct"):
            pair = self.apply(function, self.declare(
                f"OpTypeStruct {' '.join(kinds)}"), *operands)
            results = [self.emit("OpCompositeExtract", kind, pair, index)
                       for index, kind in enumerate(kinds)]
        else:
            variable = next(self.names)
            pointer = self.declare(f"OpTypePointer Function {kinds[1]}")
            self.variables.append(f"{variable} = OpVariable {pointer} Function")
            results = [self.apply(function, kinds[0], *operands, variable),
                       self.emit("OpLoad", kinds[1], variable)]
        for shape, result in zip(function.results, results):
            self.write_result(shape, result)

    def list_controls(self) -> tuple[list[str], list[str]]:
        """What the controls need before the memory model, and their modes."""
        name = self.controls.name
        if self.controls in (DEFAULT, NO_CONTRACTION):
            return [], []
        if self.controls == NO_FAST_MATH:
            return (["OpCapability !6029 ; FloatControls2",
                     'OpExtension "SPV_KHR_float_controls2"'],
                    [f"OpExecutionModeId %main !6028 %f{width} %zero ; {name}"
                     for width in (16, 32)])
        return ([f"OpCapability {name}",
                 'OpExtension "SPV_KHR_float_controls"'],
                [f"OpExecutionMode %main {name} {width}" for width in (16, 32)])

    def get_assembly(self, group_size: int = GROUP_SIZE) -> str:
        needs, modes = self.list_controls()
        if "OpNoLine" in self.body:
            needs = ["OpCapability !6030 ; FMAKHR", *needs,
                     'OpExtension "SPV_KHR_fma"']
        rows = [f"%{buffer}_row = OpIMul %u32 %row "
                + self.declare(f"OpConstant %u32 {columns}")
                for buffer, columns in self.columns.items()]
        return "\n".join((
            "OpCapability Shader", "OpCapability Float16", "OpCapability Int16",
            *needs, '%glsl = OpExtInstImport "GLSL.std.450"',
            "OpMemoryModel Logical GLSL450",
            'OpEntryPoint GLCompute %main "main" %id',
            f"OpExecutionMode %main LocalSize {group_size} 1 1", *modes,
            DECORATIONS, *self.decorations, DECLARATIONS,
            *(f"{name} = {text}" for text, name in self.declarations.items()
              if name != "%zero"),
            "%main = OpFunction %void None %signature", "%entry = OpLabel",
            *self.variables, "%ids = OpLoad %uvec3 %id",
            "%row = OpCompositeExtract %u32 %ids 0", *rows, *self.body,
            "OpReturn", "OpFunctionEnd", ""))

    def get_script(self, arguments: str, rows: int) -> str:
        """A script without its first line. `arguments` holds decimal words."""
        group_size = math.gcd(rows, GROUP_SIZE)
        return f"""\
SHADER compute shader SPIRV-ASM TARGET_ENV spv1.3
{self.get_assembly(group_size)}END

BUFFER arguments DATA_TYPE uint32 DATA
{arguments or 0}
END
BUFFER results DATA_TYPE uint32 SIZE {rows * self.columns["results"]} FILL 7777

PIPELINE compute pipeline
  ATTACH shader
  BIND BUFFER arguments AS storage DESCRIPTOR_SET 0 BINDING 0
  BIND BUFFER results AS storage DESCRIPTOR_SET 0 BINDING 1
END
RUN pipeline {rows // group_size} 1 1
"""
