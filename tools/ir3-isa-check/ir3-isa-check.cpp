//===- ir3-isa-check.cpp - Hold the ISA library against outside evidence --===//
//
// A test program, driven by utils/check-isa. Both modes print one line of JSON
// for each input and leave the judging to the caller.
//
//===----------------------------------------------------------------------===//

#include "Bifrost.h"
#include "ISA/Assembly.h"
#include "ISA/Check.h"
#include "ISA/Encoding.h"
#include "ISA/Program.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"

using namespace adreno;
using namespace llvm;

/// "HEX <tab> TEXT <tab> a6xx": disassembles the word and assembles the text.
static Expected<json::Object> translateVector(StringRef line) {
  auto [digits, rest] = line.split('\t');
  auto [text, family] = rest.split('\t');
  uint64_t word = 0;
  unsigned generation = 0;
  if (!to_integer(digits, word, 16) || !family.consume_front("a") ||
      family.consumeInteger(10, generation))
    return createStringError("expected a word, its text and a GPU in '" + line +
                             "'");

  json::Object result{{"text", disassemble(word, generation)}};
  Expected<AssembledCode> code = assemble(text, generation);
  if (!code) {
    result["error"] = toString(code.takeError());
  } else if (code->words.size() == 1) {
    result["word"] = utohexstr(code->words[0], /*LowerCase=*/true, 16);
  }
  return result;
}

/// A program in JSON: recounts its statistics and checks it.
static Expected<json::Object> examineProgram(StringRef line) {
  Expected<Program> program = parseProgram(line);
  if (!program)
    return program.takeError();
  GPU gpu = cantFail(lookupGPU(program->gpu));
  Expected<std::vector<Instruction>> code =
      decodeAll(program->code, gpu.generation);
  if (!code)
    return code.takeError();

  Stats stats = computeStats(*code, gpu, getResourceUse(program->info),
                             program->info.waveSize > gpu.threadSizeBase);
  json::Object counts;
  for (const StatsColumn &column : statsColumns())
    counts[column.name] = stats.*column.member;

  return json::Object{{"stats", std::move(counts)},
                      {"complaint", toString(checkProgram(*program, gpu))}};
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  enum Mode : uint8_t { Vectors, Programs };
  cl::opt<Mode> mode(
      cl::Required, cl::desc("What each line holds:"),
      cl::values(clEnumValN(Vectors, "vectors", "A word, its text and a GPU"),
                 clEnumValN(Programs, "programs", "A program, as JSON")));
  cl::opt<bool> mali("mali", cl::desc("The code is for Mali, not Adreno"));
  cl::opt<std::string> path(cl::Positional, cl::desc("<file>"), cl::init("-"));
  cl::ParseCommandLineOptions(argc, argv, "ISA conformance helper\n");

  ExitOnError check("ir3-isa-check: error: ");
  std::string text = check(ir3::readText(path));
  auto *examine = mode == Vectors ? translateVector : examineProgram;
  if (mali)
    examine = mode == Vectors ? ir3::bifrost::translateVector
                              : ir3::bifrost::examineProgram;
  for (StringRef line : split(text, '\n'))
    if (!line.empty())
      outs() << json::Value(check(examine(line))) << '\n';
  return 0;
}
