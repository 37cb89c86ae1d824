//===- Override.cpp - Replace a shader's code with edited assembly --------===//
//
// The ABI record stays that of the compiled shader, so the new code must keep
// its inputs, outputs and consts where they were. It may use more registers.
//
//===----------------------------------------------------------------------===//

#include "Adreno.h"

#include "Compiler/Listing.h"
#include "Dialect/IR3/Target/Options.h"
#include "ISA/Assembly.h"
#include "ISA/Encoding.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace adreno;
using ir3::Diagnostic;
using Severity = Diagnostic::Severity;

/// The record names the instructions that index registers by their position.
/// Follows each to the next equal word of `edited`; one that is gone is
/// dropped.
static void moveRelativeAccesses(Program &program, ArrayRef<uint64_t> edited) {
  std::vector<RelativeAccess> moved;
  const uint64_t *from = edited.begin();
  for (RelativeAccess access : program.info.relativeAccesses) {
    const uint64_t *found =
        std::find(from, edited.end(), program.code[access.instruction]);
    if (found == edited.end())
      continue;
    access.instruction = found - edited.begin();
    moved.push_back(access);
    from = found + 1;
  }
  program.info.relativeAccesses = std::move(moved);
}

/// Returns a warning that the code was replaced, or an error.
static Diagnostic readCode(Program &program, const std::string &path,
                           const GPU &gpu) {
  auto fail = [&](const Twine &message, unsigned line = 0) {
    return Diagnostic{Severity::Error, message.str(), path, line};
  };
  Expected<std::string> text = ir3::readText(path);
  if (!text)
    return fail(toString(text.takeError()));
  Expected<AssembledCode> assembled = assemble(*text, gpu.generation, "file");
  if (!assembled)
    return ir3::toLocatedDiagnostic(assembled.takeError(), path);
  Expected<std::vector<Instruction>> code =
      decodeAll(assembled->words, gpu.generation);
  if (!code)
    return fail(toString(code.takeError()));
  if (none_of(*code, [](const Instruction &instruction) {
        return is_contained({Opcode::End, Opcode::Chsh}, instruction.opcode);
      }))
    return fail("the code has no end");

  moveRelativeAccesses(program, assembled->words);
  program.code = std::move(assembled->words);
  ProgramInfo &info = program.info;
  Footprint named = registerFootprint(*code, gpu);
  info.footprint = std::max(info.footprint, named.full);
  info.halfFootprint = std::max(info.halfFootprint, named.half);
  bool doubled = info.waveSize > gpu.threadSizeBase;
  unsigned limit = registerLimit(gpu, getResourceUse(info), doubled);
  if (info.footprint > limit)
    return fail("the code uses " + Twine(info.footprint) +
                " registers, but this shader has room for " + Twine(limit));
  program.stats = computeStats(*code, gpu, getResourceUse(info), doubled);

  std::vector<Hazard> hazards = ir3::findHazards(program, gpu);
  if (!hazards.empty())
    return fail(hazards.front().message,
                assembled->lines[hazards.front().instruction]);
  return {Severity::Warning, "this file replaces the shader's code", path};
}

ir3::CompiledPtr
ir3::AdrenoBackend::replaceCode(CompiledPtr shader, const TargetOptions &target,
                                StringRef stem,
                                std::vector<Diagnostic> &diagnostics) const {
  GPU gpu = cantFail(lookupGPU(target));
  size_t messages = diagnostics.size();
  auto apply = [&](Program &program, StringRef suffix) {
    std::string path = (stem + suffix).str();
    return !sys::fs::exists(path) ||
           diagnostics.emplace_back(readCode(program, path, gpu)).severity !=
               Severity::Error;
  };
  Program program = *shader->getProgram();
  if (!apply(program, ".asm"))
    return nullptr;
  if (program.binning) {
    auto binning = std::make_shared<Program>(*program.binning);
    if (!apply(*binning, ".binning.asm"))
      return nullptr;
    program.binning = std::move(binning);
  }
  if (diagnostics.size() == messages)
    return shader;
  return wrapProgram(std::move(program), gpu, getReader(target));
}
