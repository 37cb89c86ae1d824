//===- Flags.cpp - The command line of --against --------------------------===//

#include "Flags.h"

#include "Against.h"

#include "Compiler/PipelineFiles.h"
#include "Support/Files.h"
#include "Support/Tool.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

cl::OptionCategory &run::getToolCategory() {
  static cl::OptionCategory category("ir3-run options");
  return category;
}

namespace {
enum class Referee : uint8_t { NIR, Vulkan };
} // namespace

static cl::opt<Referee> against(
    "against", cl::cat(getToolCategory()),
    cl::desc(
        "Run a shader, or each in a folder, on generated inputs and compare"),
    cl::values(clEnumValN(Referee::NIR, "nir",
                          "With the unoptimized interpreter"),
               clEnumValN(Referee::Vulkan, "vulkan",
                          "With the installed driver too")));
static cl::opt<uint64_t> seed("seed", cl::value_desc("N"),
                              cl::cat(getToolCategory()),
                              cl::desc("Choose other inputs"));
static cl::opt<unsigned> tries("tries", cl::value_desc("N"),
                               cl::cat(getToolCategory()),
                               cl::desc("Try exactly this many inputs"));
static cl::opt<std::string> push("push", cl::value_desc("WORD,...|FILE"),
                                 cl::cat(getToolCategory()),
                                 cl::desc("The start of the push constants"));
static cl::list<std::string>
    buffers("buffer", cl::value_desc("SET:BINDING=WORD,...|FILE"),
            cl::cat(getToolCategory()),
            cl::desc("The start of a buffer or an image"));
static cl::list<uint32_t> groups("groups", cl::value_desc("X[,Y[,Z]]"),
                                 cl::CommaSeparated, cl::cat(getToolCategory()),
                                 cl::desc("The number of workgroups"));
static cl::opt<std::string> failurePath(
    "o", cl::value_desc("PATH"), cl::cat(getToolCategory()),
    cl::desc(
        "Write a failure here, as a script; for a folder, into this folder"));
static cl::opt<unsigned>
    threads("j", cl::Prefix, cl::value_desc("N"), cl::cat(getToolCategory()),
            cl::desc("Check N shaders at once (default: one for each core)"));
static cl::opt<bool>
    asRow("as-row", cl::Hidden, cl::cat(getToolCategory()),
          cl::desc("Print the outcome as a row of a folder's table"));

static cl::opt<std::string> entry("entry", cl::value_desc("NAME"),
                                  cl::cat(getToolCategory()),
                                  cl::desc("The entry point to check"));
static cl::opt<std::string>
    stage("stage", cl::value_desc("STAGE"), cl::cat(getToolCategory()),
          cl::desc("vert, tesc, tese, geom, frag or comp"));
static cl::list<std::string> specs("spec", cl::value_desc("ID=VALUE"),
                                   cl::CommaSeparated,
                                   cl::cat(getToolCategory()),
                                   cl::desc("Set a specialization constant"));
static cl::list<std::string> defines("D", cl::Prefix,
                                     cl::value_desc("NAME[=VALUE]"),
                                     cl::cat(getToolCategory()),
                                     cl::desc("Define a macro for GLSL"));
static cl::list<std::string>
    folders("I", cl::Prefix, cl::value_desc("DIR"), cl::cat(getToolCategory()),
            cl::desc("Look here for the files that GLSL includes"));

Expected<bool> run::isAgainstAsked() {
  const cl::Option *own[] = {&seed,
                             &tries,
                             &push,
                             std::addressof(buffers),
                             std::addressof(groups),
                             &failurePath,
                             &threads,
                             &asRow,
                             &entry,
                             &stage,
                             std::addressof(specs),
                             std::addressof(defines),
                             std::addressof(folders)};
  for (const cl::Option *flag : own)
    if (flag->getNumOccurrences() && !against.getNumOccurrences())
      return createStringError((flag->ArgStr.size() == 1 ? "-" : "--") +
                               flag->ArgStr + " needs --against");
  return against.getNumOccurrences() != 0;
}

/// Words are integers, or floats if they have a point. Text that does not start
/// as a number does names a file of bytes.
static Error readBytes(StringRef flag, StringRef text,
                       std::vector<uint8_t> &bytes) {
  if (StringRef start = text.ltrim("-. ");
      text.starts_with("./") || text.starts_with("../") ||
      (!start.empty() && !isDigit(start.front())) || sys::fs::exists(text)) {
    Expected<std::string> contents = readFile(text);
    if (contents)
      bytes.assign(contents->begin(), contents->end());
    return contents.takeError();
  }
  for (StringRef word : split(text, ',')) {
    word = word.trim();
    int64_t integer = 0;
    float real = 0;
    bool isInteger = !word.getAsInteger(
        word.starts_with_insensitive("0x") ? 0 : 10, integer);
    if (isInteger ? integer < INT32_MIN || integer > UINT32_MAX
                  : !word.contains('.') || !to_float(word, real))
      return createStringError(
          "--" + flag + ": '" + word +
          "' is neither a 32-bit integer nor a float with a point");
    bytes.resize(bytes.size() + 4);
    support::endian::write32le(&bytes[bytes.size() - 4],
                               isInteger ? uint32_t(integer)
                                         : bit_cast<uint32_t>(real));
  }
  return Error::success();
}

static Error readGivenInputs(exec::inputs::GivenInputs &given) {
  if (push.getNumOccurrences())
    if (Error error = readBytes("push", push, given.pushConstants))
      return error;
  for (StringRef text : buffers) {
    auto [place, contents] = text.split('=');
    auto [set, binding] = place.contains(':')
                              ? place.split(':')
                              : std::pair(StringRef("0"), place);
    std::pair<uint32_t, uint32_t> key;
    if (set.getAsInteger(10, key.first) ||
        binding.getAsInteger(10, key.second) || contents.empty())
      return createStringError(
          "--buffer takes SET:BINDING=WORDS or SET:BINDING=FILE, not '" + text +
          "'");
    if (Error error = readBytes("buffer", contents, given.buffers[key] = {}))
      return error;
  }
  if (groups.empty())
    return Error::success();
  uint64_t total = 1;
  for (uint32_t count : groups)
    total = count > exec::amber::maxGroupCount ? 0 : total * count;
  if (groups.size() > 3 || !total || total > exec::amber::maxDispatchGroups)
    return createStringError(formatv(
        "--groups takes up to three counts from 1 to {0}, and {1} in all",
        exec::amber::maxGroupCount, exec::amber::maxDispatchGroups));
  copy(groups, given.groups.emplace(std::array<uint32_t, 3>{1, 1, 1}).begin());
  return Error::success();
}

static Error conclude(const Outcome &outcome, StringRef name) {
  if (outcome.kind == Outcome::Agrees) {
    outs() << formatv(
        "{0}: {1} results agree; {2} are undefined and {3} hang on rounding. "
        "{4} inputs reached {5} of {6} ops ({7:P0})\n",
        toOneLine(name), outcome.agreed, outcome.undefined, outcome.unstable,
        outcome.inputs, outcome.reached, outcome.ops,
        double(outcome.reached) / double(outcome.ops));
    outs().flush();
    if (isWeak(outcome))
      reportWarning("ir3-run", "this covers little of the shader; --tries, "
                               "--push and --buffer may cover more");
    return Error::success();
  }
  if (outcome.kind == Outcome::NotCompared)
    return unsupported(name + ": nothing was compared: " + outcome.message);
  if (outcome.kind == Outcome::Refused)
    return unsupported(outcome.message);
  if (outcome.kind == Outcome::Failed)
    return createStringError(outcome.message);
  return createStringError(
      name + ": " + outcome.message +
      (failurePath.empty() ? "\n-o FILE writes these inputs as a script" : ""));
}

/// This program and its flags, without the input and -o.
static SmallVector<StringRef> getChildArguments(ArrayRef<char *> arguments,
                                                StringRef program,
                                                const cl::Option &path) {
  SmallVector<StringRef> kept = {program};
  for (size_t i = 1; i != arguments.size(); ++i) {
    StringRef argument = arguments[i];
    bool isOutput =
        failurePath.getNumOccurrences() && i == failurePath.getPosition();
    if (isOutput &&
        !(argument.starts_with("-o=") || argument.starts_with("--o=")))
      kept.pop_back();
    if (!isOutput && i != path.getPosition() && argument != "--")
      kept.push_back(argument);
  }
  return kept;
}

/// The shader gets a scene of its own, with one view and other neighbours. For
/// tessellation those need bindings that its pipeline's layout lacks.
static Error readFilesBeside(StringRef path, TargetOptions &target) {
  TargetOptions given = target;
  if (Error error = readPipelineFiles(path, target))
    return error;
  if (target.feedsTessellation)
    target.layout = given.layout;
  target.feedsTessellation = given.feedsTessellation;
  target.feedsGeometry = given.feedsGeometry;
  target.viewMask = given.viewMask;
  return Error::success();
}

Error run::runAgainst(const Job &given, const cl::opt<std::string> &path,
                      bool bisects, ArrayRef<char *> arguments) {
  Job settings = given;
  settings.frontEnd.entry = entry;
  for (const auto *list : {std::addressof(defines), std::addressof(folders)})
    for (StringRef value : *list)
      settings.frontEnd.preprocessorFlags.push_back(
          ("-" + list->ArgStr + value).str());
  Request request{.settings = settings,
                  .path = path,
                  .shader = {.name = getDisplayName(path).str(),
                             .entry = entry,
                             .debugInfo = true},
                  .usesVulkan = against == Referee::Vulkan,
                  .bisects = bisects,
                  .seed = seed,
                  .tries = tries,
                  .failurePath = failurePath};
  if (tries.getNumOccurrences() && !tries)
    return createStringError("--tries must be at least 1");
  if (stage.getNumOccurrences())
    if (Error error = parseStage(stage).moveInto(request.shader.stage))
      return error;
  for (StringRef text : specs)
    if (Error error = parseSpecialization(text).moveInto(
            request.shader.specializations.emplace_back()))
      return error;
  if (Error error = readGivenInputs(request.given))
    return error;

  if (!sys::fs::is_directory(path)) {
    if (threads.getNumOccurrences() && !asRow)
      return createStringError("-j applies only to a folder");
    if (Error error = readFilesBeside(path, settings.compiler.target))
      return error;
    Outcome outcome = checkShader(request);
    if (!asRow)
      return conclude(outcome, request.shader.name);
    outs() << toRow(outcome) << "\n";
    return Error::success();
  }

  // A mistake in the flags is said once, and not for each shader.
  if (Error error = Compiler::create(settings.compiler).takeError())
    return error;
  static char inThisProgram;
  std::string program =
      sys::fs::getMainExecutable(arguments.front(), &inThisProgram);
  Expected<Outcome::Kind> kind = checkFolder(
      path, getChildArguments(arguments, program, path), failurePath, threads);
  if (!kind || *kind == Outcome::Agrees)
    return kind.takeError();
  if (*kind == Outcome::NotCompared)
    return unsupported("nothing below " + path + " was compared");
  return createStringError(*kind == Outcome::Differs ? "some shaders differ"
                                                     : "some shaders failed");
}
