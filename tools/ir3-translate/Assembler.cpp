//===- Assembler.cpp - The modes between text and words -------------------===//

#include "Modes.h"

#include "Compiler/Diagnostic.h"
#include "Dialect/IR3/Target/Options.h"
#include "ISA/Assembly.h"
#include "ISA/Availability.h"
#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Check.h"
#include "ISA/Encoding.h"
#include "ISA/Hazards.h"
#include "Support/Files.h"
#include "Support/FrontEnd.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::translate;

static Error checkFormat(const Job &job) {
  if (job.format > Format::Binary)
    return createStringError(
        "bare code has no ABI record, so --emit must be asm or bin");
  return Error::success();
}

static void warn(const Job &job, unsigned line, std::string message) {
  errs() << toString(Diagnostic{Diagnostic::Severity::Warning,
                                std::move(message), job.shader.name, line});
}

/// An assembler's message has its own place and caret.
static Error report(Error error) {
  errs() << StringRef(toString(std::move(error))).rtrim('\n') << "\n";
  return make_error<ReportedError>();
}

static Output formatWords(const Job &job, ArrayRef<uint64_t> words,
                          const adreno::GPU &gpu) {
  std::string output;
  raw_string_ostream os(output);
  if (job.format == Format::Binary)
    adreno::writeWords(os, words);
  else
    adreno::disassembleAll(os, words, gpu.generation);
  return output;
}

static void warnOfHazards(const Job &job, const adreno::AssembledCode &code,
                          const adreno::GPU &gpu) {
  auto warn = [&](size_t index, std::string message) {
    ::warn(job, code.lines[index], std::move(message));
  };
  std::vector<adreno::Instruction> instructions;
  for (auto [index, word] : enumerate(code.words)) {
    std::optional<adreno::Instruction> decoded =
        adreno::decode(word, gpu.generation);
    if (!decoded)
      return warn(index, "not an instruction, so no hazards were looked for");
    if (auto missing = adreno::findMissingFeature(gpu, *decoded))
      warn(index, std::move(*missing));
    instructions.push_back(*decoded);
  }
  for (adreno::Hazard &hazard :
       adreno::findHazards(instructions, gpu, {.stage = job.shader.stage}))
    warn(hazard.instruction, std::move(hazard.message));
}

static Output formatClauses(const Job &job, ArrayRef<uint8_t> bytes) {
  std::string text;
  raw_string_ostream os(text);
  if (Error error = bifrost::disassemble(os, bytes))
    return createStringError(job.shader.name + ": " +
                             toString(std::move(error)));
  return job.format == Format::Binary ? toStringRef(bytes).str() : text;
}

static Output assembleClauses(const Job &job, StringRef text) {
  Expected<bifrost::AssembledCode> code =
      bifrost::assemble(text, job.shader.name);
  if (!code)
    return report(code.takeError());
  const TargetOptions &target = job.options.target;
  if (std::optional<bifrost::Violation> violation = bifrost::checkCode(
          code->clauses,
          cantFail(bifrost::lookupGPU(target.gpu, target.features))))
    warn(job, code->lineOf(*violation), violation->message);
  return formatClauses(job, code->encoded.bytes);
}

Output translate::assemble(const Job &job) {
  if (Error error = checkFormat(job))
    return error;
  Expected<std::string> text = readText(job.input);
  if (!text)
    return text;
  if (bifrost::findGPU(job.options.target.gpu))
    return assembleClauses(job, *text);
  adreno::GPU gpu = cantFail(lookupGPU(job.options.target));
  Expected<adreno::AssembledCode> code =
      adreno::assemble(*text, gpu.generation, job.shader.name);
  if (!code)
    return report(code.takeError());
  warnOfHazards(job, *code, gpu);
  return formatWords(job, code->words, gpu);
}

Output translate::disassemble(const Job &job) {
  if (Error error = checkFormat(job))
    return error;
  Expected<std::string> bytes = readFile(job.input);
  if (!bytes)
    return bytes;
  if (isSPIRV(*bytes))
    return createStringError(job.shader.name +
                             ": this is SPIR-V, and not machine code");
  if (bifrost::findGPU(job.options.target.gpu))
    return formatClauses(job, arrayRefFromStringRef(*bytes));
  Expected<std::vector<uint64_t>> words = adreno::readWords(*bytes);
  if (!words)
    return createStringError(job.shader.name + ": " +
                             toString(words.takeError()));
  return formatWords(job, *words, cantFail(lookupGPU(job.options.target)));
}
