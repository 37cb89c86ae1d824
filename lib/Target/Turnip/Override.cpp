//===- Override.cpp - The file that replaces a shader's code --------------===//
//
// Turnip ends the process on a file that it cannot parse, so the code is given
// as raw words, which need no agreement on syntax. Raw words count for nothing
// in the state. What does count stands after them, where it never runs.
//
//===----------------------------------------------------------------------===//

#include "Target/Turnip/Turnip.h"

#include "ISA/Assembly.h"
#include "ISA/Encoding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace adreno;
using namespace llvm;

static void printHeaders(raw_ostream &os, const ProgramInfo &info) {
  auto [x, y, z] = info.compute.workgroupSize;
  os << formatv("@localsize {0}, {1}, {2}\n", x, y, z);
  // These add an id that Turnip lacks, and change nothing otherwise.
  if (auto id = info.find(SystemValue::LocalInvocationId))
    os << "@invocationid(" << registerName(id->id) << ")\n";
  if (auto id = info.find(SystemValue::WorkgroupId))
    os << "@wgid(" << registerName(id->id) << ")\n";
  os << formatv("@branchstack {0}\n@pvtmem {1}\n@localmem {2}\n",
                info.branchStack, info.privateBytes, info.compute.sharedBytes);
  if (info.earlyPreamble)
    os << "@earlypreamble\n";
  // Turnip counts these from the base of its immediates.
  ArrayRef<uint32_t> rest = info.consts.immediates;
  for (unsigned vec4 = 0; rest.size() >= 4; ++vec4, rest = rest.drop_front(4))
    os << formatv("@const(c{0}.x) {1:x8}, {2:x8}, {3:x8}, {4:x8}\n", vec4,
                  rest[0], rest[1], rest[2], rest[3]);
}

/// An instruction by which a listing can be told to come from this file, though
/// it shows few of the headers. Its number is large enough to be printed in
/// hexadecimal, and is positive.
static std::string getSignature(const Program &program) {
  std::string bytes;
  raw_string_ostream os(bytes);
  printHeaders(os, program.info);
  writeWords(os, program.code);
  return formatv("mov.u32u32 r0.x, {0:x8}", xxh3_64bits(bytes) >> 34 | 1 << 30);
}

std::string ir3::printTurnipOverride(const Program &program, const GPU &gpu,
                                     bool takesConstlen) {
  const ProgramInfo &info = program.info;
  uint32_t constlen = info.consts.constlen;
  std::string text;
  raw_string_ostream os(text);
  if (takesConstlen)
    os << "@constlen " << constlen << "\n";
  printHeaders(os, info);
  for (uint64_t word : program.code)
    os << formatv("raw {0:x16} ; {1}\n", word,
                  disassemble(word, gpu.generation));

  os << formatv("mov.u32u32 r{0}.w, {1}\n", info.footprint - 1,
                constlen ? formatv("c{0}.w", constlen - 1).str() : "0")
     << getSignature(program) << "\n";
  // Without a wide access, Turnip would lay private memory out by waves.
  if (info.privateBytes)
    os << "ldp.u32 r0.x, p[r0.x], 2\n";
  return text;
}

Error ir3::checkTurnipOverride(const TurnipListing &listing,
                               const Program &program) {
  if (!listing.isOverridden ||
      !is_contained(listing.code, getSignature(program)))
    return createStringError("Turnip did not take the code");

  const ProgramInfo &info = program.info;
  const TurnipInterface &turnip = listing.interface;
  auto getId = [&](SystemValue value) -> int64_t {
    std::optional<AbiRegister> reg = info.find(value);
    return reg ? reg->id : -1;
  };
  const std::tuple<StringRef, int64_t, int64_t> numbers[] = {
      {"footprint", listing.footprint, info.footprint},
      {"constlen", turnip.constlen, info.consts.constlen},
      {"register for the local id", turnip.localId,
       getId(SystemValue::LocalInvocationId)},
      {"register for the workgroup id", turnip.groupId,
       getId(SystemValue::WorkgroupId)}};
  for (auto [what, theirs, ours] : numbers)
    if (theirs != ours)
      return createStringError(formatv(
          "Turnip's {0} is {1}, and the code needs {2}", what, theirs, ours));

  ArrayRef<uint32_t> ours = info.consts.immediates;
  if (!ours.empty() &&
      (4 * turnip.immediates != int32_t(info.consts.immediatesOffset) ||
       ArrayRef(listing.immediates).take_front(ours.size()) != ours))
    return createStringError("Turnip's immediates are not those of the code");
  return Error::success();
}
