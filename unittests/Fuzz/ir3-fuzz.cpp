//===- ir3-fuzz.cpp - libFuzzer targets for this project's parsers --------===//
//
// `--target=NAME` chooses one; libFuzzer ignores flags with two dashes. Besides
// not crashing, a parser must explain each refusal, and must read back whatever
// is printed from an input that it accepted.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Dialect.h"
#include "Dialect/NIR/IR/Dialect.h"
#include "Execution/Amber/Script.h"
#include "ISA/Assembly.h"
#include "ISA/Encoding.h"
#include "ISA/Program.h"
#include "Support/Files.h"
#include "Target/SPIRV/Import.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

static constexpr unsigned generations[] = {6, 7};

static void require(bool holds, const Twine &property) {
  if (!holds)
    reportFatalInternalError("expected that " + property);
}

template <typename T>
static bool isAccepted(Expected<T> &result) {
  if (result)
    return true;
  require(!toString(result.takeError()).empty(), "a refusal has a message");
  return false;
}

namespace {
/// Lives for one input, since MLIR never frees what it has uniqued.
struct Session {
  Session() {
    context.loadDialect<nir::NirDialect, ir3::IR3Dialect>();
    context.getDiagEngine().registerHandler(
        [this](mlir::Diagnostic &error) { errors.push_back(error.str()); });
  }

  mlir::OwningOpRef<mlir::ModuleOp> parse(StringRef text) {
    return mlir::parseSourceString<mlir::ModuleOp>(text, &context);
  }

  void checkReadsBack(mlir::ModuleOp module) {
    std::string text;
    raw_string_ostream os(text);
    module.print(os);
    bool parses = bool(parse(text));
    require(parses, "printed IR parses: " + join(errors, "; "));
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  std::vector<std::string> errors;
};
} // namespace

static void fuzzSPIRV(StringRef bytes) {
  Session session;
  mlir::OwningOpRef<mlir::ModuleOp> module =
      ir3::spirv::importSPIRV(arrayRefFromStringRef(bytes), &session.context);
  require(session.errors.size() == (module ? 0 : 1), "a refusal is one error");
  if (!module)
    return;
  bool verifies = succeeded(mlir::verify(*module));
  require(verifies, "an import verifies: " + join(session.errors, "; "));
}

static void fuzzSyntax(StringRef bytes) {
  Session session;
  if (auto module = session.parse(ir3::normalizeText(bytes)))
    session.checkReadsBack(*module);
}

/// The text leaves out bits that the hardware ignores, so texts are compared.
static void checkDisassembly(ArrayRef<uint64_t> words, unsigned generation) {
  for (uint64_t word : words) {
    std::string text = adreno::disassemble(word, generation);
    Expected<adreno::AssembledCode> code = adreno::assemble(text, generation);
    require(isAccepted(code) && code->words.size() == 1 &&
                adreno::disassemble(code->words[0], generation) == text,
            "'" + text + "' assembles to itself on a" + Twine(generation) +
                "xx");
  }
}

static void fuzzWords(StringRef bytes) {
  Expected<std::vector<uint64_t>> words = adreno::readWords(bytes);
  if (isAccepted(words))
    for (unsigned generation : generations)
      checkDisassembly(*words, generation);
}

static void fuzzAssembly(StringRef bytes) {
  for (unsigned generation : generations) {
    Expected<adreno::AssembledCode> code =
        adreno::assemble(ir3::normalizeText(bytes), generation);
    if (isAccepted(code))
      checkDisassembly(code->words, generation);
  }
}

static void fuzzAmber(StringRef bytes) {
  std::string text = ir3::normalizeText(bytes);
  // An input must not depend on other files.
  if (StringRef(text).contains("FILE"))
    return;
  auto script = ir3::exec::amber::parseScript(text, "input");
  isAccepted(script);
}

static void fuzzProgram(StringRef bytes) {
  Expected<adreno::Program> program =
      adreno::parseProgram(ir3::normalizeText(bytes));
  if (!isAccepted(program))
    return;
  json::Value printed = toJSON(*program);
  Expected<adreno::Program> again = adreno::readProgram(printed);
  require(isAccepted(again) && toJSON(*again) == printed,
          formatv("this reads back the same: {0}", printed));
}

using Target = void (*)(StringRef);
static constexpr std::pair<StringLiteral, Target> targets[] = {
    {"amber", fuzzAmber}, {"assembly", fuzzAssembly}, {"program", fuzzProgram},
    {"spirv", fuzzSPIRV}, {"syntax", fuzzSyntax},     {"words", fuzzWords}};
static Target chosen;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these by name.
extern "C" int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  for (StringRef argument : ArrayRef(*argv, *argc))
    for (auto [name, target] : targets)
      if (argument == ("--target=" + name).str())
        chosen = target;
  if (!chosen)
    reportFatalUsageError("give --target=" +
                          Twine(join(make_first_range(targets), "|")));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  chosen(toStringRef(ArrayRef(data, size)));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
