//===- Override.cpp - Replace a shader's code with edited assembly --------===//
//
// The file is a listing, with a heading above each half of a vertex shader. The
// ABI record stays that of the compiled shader, so the new code must keep its
// launch registers, uniforms and tables. It may use more registers.
//
//===----------------------------------------------------------------------===//

#include "Mali.h"

#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Check.h"
#include "ISA/Bifrost/Stats.h"
#include "Support/Files.h"
#include "Target/Bifrost/Emit.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ir3::bifrost;
using ir3::Diagnostic;
using Severity = Diagnostic::Severity;

/// `text` with the lines of other entry points emptied, so that its own keep
/// their numbers.
static std::string getSection(StringRef text, EntryRole role) {
  std::string section;
  EntryRole current = EntryRole::Main;
  for (StringRef line : split(text, '\n')) {
    for (EntryRole other : {EntryRole::Position, EntryRole::Varying})
      if (line.trim() == getHeading(other))
        current = other;
    section += ((current == role ? line : "") + "\n").str();
  }
  return section;
}

static bool hasCode(StringRef section) {
  return any_of(split(section, '\n'), [](StringRef line) {
    line = line.ltrim();
    return !line.empty() && !line.starts_with(";") && !line.starts_with("//");
  });
}

/// Returns a warning that the code was replaced, or an error.
static Diagnostic readCode(Program &program, const std::string &path) {
  auto fail = [&](const Twine &message, unsigned line = 0) {
    return Diagnostic{Severity::Error, message.str(), path, line};
  };
  Expected<std::string> text = ir3::readText(path);
  if (!text)
    return fail(toString(text.takeError()));
  for (EntryRole role :
       {EntryRole::Main, EntryRole::Position, EntryRole::Varying})
    if (hasCode(getSection(*text, role)) !=
        is_contained(
            map_range(program.info.entries, std::mem_fn(&EntryPoint::role)),
            role))
      return fail("the file must have the entry points of the shader's "
                  "listing, under the same headings");

  GPU gpu = cantFail(lookupGPU(program.gpu, program.features));
  program.code.clear();
  program.info.fragment.blendReturns = {};
  for (EntryPoint &entry : program.info.entries) {
    Expected<AssembledCode> code = assemble(getSection(*text, entry.role));
    if (!code)
      return ir3::toLocatedDiagnostic(code.takeError(), path);
    addCode(program, entry, code->clauses, code->encoded);
    // The checker tells whether the smaller file is enough.
    entry.registers = numRegisters / 2;
    if (!gpu.hasHalfRegisterFile ||
        checkCode(code->clauses, gpu, &program.info, &entry))
      entry.registers = numRegisters;
    if (std::optional<Violation> violation =
            checkCode(code->clauses, gpu, &program.info, &entry))
      return fail(violation->message, code->lineOf(*violation));
  }
  if (Error error = checkProgram(program, gpu))
    return fail(toString(std::move(error)));
  // Only the compiler knows its spills and loops.
  program.stats.clear();
  storeStats(cantFail(computeStats(program, gpu)), program.info, program.stats);
  return {Severity::Warning, "this file replaces the shader's code", path};
}

ir3::CompiledPtr
MaliBackend::replaceCode(CompiledPtr shader, const TargetOptions &,
                         StringRef stem,
                         std::vector<Diagnostic> &diagnostics) const {
  std::string path = (stem + ".asm").str();
  if (!sys::fs::exists(path))
    return shader;
  Program program = static_cast<const CompiledProgram &>(*shader).program;
  if (diagnostics.emplace_back(readCode(program, path)).severity ==
      Severity::Error)
    return nullptr;
  return std::make_shared<CompiledProgram>(std::move(program));
}
