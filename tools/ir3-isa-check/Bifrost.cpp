//===- Bifrost.cpp - The modes of ir3-isa-check for Mali ------------------===//

#include "Bifrost.h"
#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Check.h"
#include "ISA/Bifrost/Stats.h"
#include "llvm/ADT/StringExtras.h"

namespace json = llvm::json;
using llvm::Expected;
using llvm::StringRef;

namespace ir3::bifrost {

static std::string textOf(const DecodedCode &code) {
  std::string text;
  llvm::raw_string_ostream os(text);
  disassemble(os, code);
  return text;
}

static json::Array linesOf(const DecodedCode &code) {
  json::Array lines;
  std::string text = textOf(code);
  for (StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
    lines.push_back(line.trim().str());
  return lines;
}

/// Other ports may make the encoder exchange sources 0 and 1.
static bool isSame(Instruction ours, const Instruction &theirs) {
  if (ours == theirs)
    return true;
  std::swap(ours.sources[0], ours.sources[1]);
  Modifiers &modifiers = ours.modifiers;
  modifiers.swapSources(0, 1).setCondition(mirror(modifiers.condition()));
  if (modifiers.nanRule() >= NaNRule::C)
    modifiers.setNanRule(modifiers.nanRule() == NaNRule::C ? NaNRule::InverseC
                                                           : NaNRule::C);
  return ours == theirs;
}

/// Assembles `text`, with our own choice of ports and constants, and holds what
/// that decodes to against `original`. Returns the number of quadwords.
static Expected<unsigned> reassemble(std::string text, DecodedCode original) {
  // A lone clause's target is elsewhere, so one more clause gets that label.
  size_t numClauses = original.clauses.size();
  for (Tuple &tuple : original.clauses[0].tuples)
    for (Unit unit : bothUnits)
      for (Source &source : tuple[unit].sources)
        if (source.kind == Source::Offset) {
          if (!StringRef(text).ends_with("eos +NOP"))
            text += "\n" + toString(source) + ": eos +NOP";
          source = Source::target(numClauses);
        }

  Expected<AssembledCode> assembled = assemble(text);
  if (!assembled)
    return assembled.takeError();
  Expected<DecodedCode> again = decode(assembled->encoded.bytes);
  if (!again)
    return again.takeError();
  for (unsigned i = 0; i < numClauses; ++i) {
    const Clause &ours = again->clauses[i], &theirs = original.clauses[i];
    if (disassembleHeader({{ours}, {0}}, 0) !=
            disassembleHeader({{theirs}, {0}}, 0) ||
        !llvm::equal(ours.tuples, theirs.tuples,
                     [](auto &a, auto &b) {
                       return isSame(a.fma, b.fma) && isSame(a.add, b.add);
                     }) ||
        (ours.header.staging && ours.header.staging != theirs.header.staging))
      return llvm::createStringError("it assembles to " +
                                     textOf({{ours}, again->starts}));
  }
  return again->starts[numClauses];
}

/// `text` is what to assemble, or empty for our own text.
static Expected<json::Object> translate(llvm::ArrayRef<uint8_t> bytes,
                                        StringRef text) {
  Expected<DecodedCode> code = decode(bytes);
  if (!code)
    return code.takeError();
  if (code->clauses.empty())
    return llvm::createStringError("there is no clause");
  Expected<std::vector<uint8_t>> same = reencode(bytes);
  if (!same)
    return same.takeError();
  Expected<unsigned> quadwords =
      reassemble(text.empty() ? textOf(*code) : text.str(), *code);
  if (!quadwords)
    return quadwords.takeError();
  return json::Object{{"text", linesOf(*code)},
                      {"hex", llvm::toHex(*same, /*LowerCase=*/true)},
                      {"quadwords", *quadwords}};
}

static json::Object orError(Expected<json::Object> result) {
  if (result)
    return std::move(*result);
  return json::Object{{"error", llvm::toString(result.takeError())}};
}

Expected<json::Object> translateVector(StringRef line) {
  auto [digits, text] = line.split('\t');
  std::string bytes;
  if (!llvm::tryGetFromHex(digits, bytes) || text.empty())
    return llvm::createStringError("expected bytes and their text in '" + line +
                                   "'");
  return orError(translate(llvm::arrayRefFromStringRef(bytes),
                           llvm::join(llvm::split(text, ';'), "\n")));
}

Expected<json::Object> examineProgram(StringRef line) {
  Expected<json::Value> value = json::parse(line);
  if (!value)
    return value.takeError();
  Expected<Program> program = readProgram(*value);
  if (!program)
    return program.takeError();
  Expected<GPU> gpu = lookupGPU(program->gpu, program->features);
  if (!gpu)
    return gpu.takeError();

  json::Array entries;
  for (const EntryPoint &entry : program->info.entries)
    entries.push_back(orError(translate(program->getCode(entry), "")));
  json::Object counts;
  if (std::optional<Stats> stats =
          llvm::expectedToOptional(computeStats(*program, *gpu)))
    for (const StatsColumn &column : statsColumns())
      counts[column.name] = *stats.*column.member;
  return json::Object{
      {"entries", std::move(entries)},
      {"stats", std::move(counts)},
      {"complaint", llvm::toString(checkProgram(*program, *gpu))}};
}

} // namespace ir3::bifrost
