//===- SourceLines.cpp - Which line an instruction came from --------------===//

#include "SourceLines.h"

#include "mlir/IR/BuiltinAttributes.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

using namespace ir3::spirv;
using mlir::FileLineColLoc;
using mlir::LocationAttr;

SourceLines::SourceLines(Binary &binary, mlir::MLIRContext *context,
                         llvm::StringRef fileName)
    : binary(binary),
      moduleLocation(FileLineColLoc::get(context, fileName, 0, 0)) {}

/// The definition of `id`, if it is an `opcode` of at least `size` words.
static Instruction findDefinition(Binary &binary, Id id, Op opcode,
                                  unsigned size) {
  Instruction definition = binary.getDefinition(id);
  if (definition && definition.opcode() == opcode && definition.size() >= size)
    return definition;
  return {};
}

uint32_t SourceLines::getNumber(Id constant) {
  Instruction definition = findDefinition(binary, constant, Op::OpConstant, 4);
  return definition ? definition[3] : 0;
}

LocationAttr SourceLines::getLocation(Id file, uint32_t line, uint32_t column) {
  Instruction text = findDefinition(binary, file, Op::OpString, 3);
  if (!text || !line)
    return {};
  mlir::StringAttr &name = fileNames[file];
  if (!name)
    name = mlir::StringAttr::get(moduleLocation.getContext(), text.text(2));
  return FileLineColLoc::get(name, line, column);
}

LocationAttr SourceLines::read(Instruction instruction) {
  if (instruction.opcode() == Op::OpLine && instruction.size() >= 4)
    return getLocation(instruction[1], instruction[2], instruction[3]);

  if (instruction.opcode() != Op::OpExtInst || instruction.size() < 10 ||
      binary.getInstructionSet(instruction[3]) != InstructionSet::DebugInfo ||
      instruction[4] != NonSemanticShaderDebugInfo100DebugLine)
    return {};
  Instruction source = findDefinition(binary, instruction[5], Op::OpExtInst, 6);
  if (!source)
    return {};
  return getLocation(source[5], getNumber(instruction[6]),
                     getNumber(instruction[8]));
}

LocationAttr SourceLines::find(Instruction instruction) {
  LocationAttr line;
  for (Instruction earlier : binary.instructions()) {
    if (earlier == instruction)
      break;
    if (earlier.opcode() == Op::OpFunctionEnd)
      line = {};
    else if (LocationAttr started = read(earlier))
      line = started;
  }
  return line;
}

LocationAttr SourceLines::findDeclaration(Instruction header) {
  Instruction previous;
  bool isInside = false;
  for (Instruction instruction : binary.instructions()) {
    isInside |= instruction == header;
    if (isInside && previous)
      if (LocationAttr line = read(previous))
        return line;
    if (isInside && instruction.opcode() == Op::OpFunctionEnd)
      break;
    previous = instruction;
  }
  return {};
}
