//===- FrontEnd.cpp - From shader source to SPIR-V ------------------------===//
//
// Each tool reads its standard input, so that nothing the user named reaches a
// command line as a flag, and the result does not depend on a temporary name.
//
//===----------------------------------------------------------------------===//

#include "Support/FrontEnd.h"

#include "Support/DiskCache.h"
#include "Support/Files.h"
#include "Support/Hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include "spirv/unified1/spirv.hpp11"

#include <cstring>

using namespace llvm;
using namespace ir3;

namespace {

struct Tool {
  StringLiteral name;
  /// The Debian package that holds it.
  StringLiteral package;
  /// Matches a message about a line; captures the line and the text.
  StringLiteral locatedError;
  /// Where it is, if that is not on the PATH.
  StringLiteral folder = "";
};

/// A target environment, as SPIRV-Tools names it and as glslang does.
struct TargetEnv {
  StringLiteral name, client, language;
};

} // namespace

static constexpr Tool glslang = {"glslangValidator", "glslang-tools",
                                 "^ERROR: (0|stdin):([0-9]+): (.*)$"};
static constexpr Tool assembler = {"spirv-as", "spirv-tools",
                                   "^(error): ([0-9]+): [0-9]+: (.*)$"};
static constexpr Tool optimizer = {"spirv-opt", "spirv-tools", ""};
static constexpr Tool pdll = {"mlir-pdll", "mlir-22-tools",
                              "^(<stdin>):([0-9]+):[0-9]+: error: (.*)$",
                              IR3_LLVM_TOOLS_DIR};

static constexpr TargetEnv targetEnvs[] = {
    {"spv1.0", "vulkan1.0", "spirv1.0"},
    {"spv1.1", "vulkan1.1", "spirv1.1"},
    {"spv1.2", "vulkan1.1", "spirv1.2"},
    {"spv1.3", "vulkan1.1", "spirv1.3"},
    {"spv1.4", "vulkan1.2", "spirv1.4"},
    {"spv1.5", "vulkan1.2", "spirv1.5"},
    {"spv1.6", "vulkan1.3", "spirv1.6"},
    {"vulkan1.0", "vulkan1.0", "spirv1.0"},
    {"vulkan1.1", "vulkan1.1", "spirv1.3"},
    {"vulkan1.1spv1.4", "vulkan1.1", "spirv1.4"},
    {"vulkan1.2", "vulkan1.2", "spirv1.5"},
    {"vulkan1.3", "vulkan1.3", "spirv1.6"},
};

static constexpr StringLiteral stages[] = {"vert", "tesc", "tese",
                                           "geom", "frag", "comp"};

static constexpr unsigned toolTimeLimitSeconds = 120;
static constexpr size_t headerWords = 5;

bool ir3::isSPIRV(StringRef bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") ||
         bytes.starts_with("\x07\x23\x02\x03");
}

/// Turns what a failed tool printed into one message.
static Error explainFailure(const Tool &tool, StringRef log,
                            const ShaderSource &source) {
  StringRef reason = log.trim();
  for (StringRef line : split(log, '\n')) {
    if (!line.contains_insensitive("error: "))
      continue;
    SmallVector<StringRef> groups;
    unsigned number;
    if (!tool.locatedError.empty() &&
        Regex(tool.locatedError).match(line, &groups) &&
        to_integer(groups[2], number))
      return createStringError(source.fileName + ":" +
                               Twine(number + source.firstLine - 1) + ": " +
                               groups[3].trim());
    reason = line.trim();
    reason.consume_front_insensitive("error: ");
    break;
  }
  return createStringError(source.fileName + ": " + tool.name +
                           " failed: " + reason);
}

/// Runs `program` on `input`, and returns the file that it writes for `-o`.
static Expected<std::string> execute(const Tool &tool, StringRef program,
                                     ArrayRef<StringRef> flags, StringRef input,
                                     const ShaderSource &source) {
  enum { In, Out, Log, NumFiles };
  SmallString<64> paths[NumFiles];
  FileRemover removers[NumFiles];
  for (auto [path, remover] : zip_equal(paths, removers)) {
    if (std::error_code code = sys::fs::createTemporaryFile("ir3", "", path))
      return createStringError("cannot create a temporary file: " +
                               code.message());
    remover.setFile(path);
  }
  if (Error error = writeFile(paths[In], input))
    return error;

  SmallVector<StringRef> arguments = {tool.name, "-o", paths[Out]};
  append_range(arguments, flags);
  std::string failure;
  int status =
      sys::ExecuteAndWait(program, arguments, std::nullopt,
                          {paths[In].str(), paths[Log].str(), paths[Log].str()},
                          toolTimeLimitSeconds, /*MemoryLimit=*/0, &failure);
  if (status == 0)
    return readFile(paths[Out]);

  Expected<std::string> log = readText(paths[Log]);
  if (!log)
    return log.takeError();
  return explainFailure(tool, *log + failure, source);
}

/// `execute`, through the cache in `directory` if there is one.
static Expected<std::string> run(const Tool &tool, ArrayRef<StringRef> flags,
                                 StringRef input, const ShaderSource &source,
                                 StringRef directory) {
  StringRef folder = tool.folder;
  ErrorOr<std::string> program = sys::findProgramByName(
      tool.name, ArrayRef(&folder, folder.empty() ? 0 : 1));
  sys::fs::file_status status;
  if (!program || sys::fs::status(*program, status))
    return createStringError(source.fileName + ": " + tool.name +
                             " was not found; install " + tool.package);
  if (directory.empty())
    return execute(tool, *program, flags, input, source);

  std::string version = itostr(sys::toTimeT(status.getLastModificationTime()));
  SmallVector<StringRef> parts = {*program, version, input};
  append_range(parts, flags);
  std::string key = getCacheKey(parts);
  DiskCache cache(directory);
  if (std::optional<std::string> cached = cache.lookup(key))
    return std::move(*cached);

  Expected<std::string> module = execute(tool, *program, flags, input, source);
  if (module)
    cache.store(key, *module);
  return module;
}

/// glslang's first string names its input. Makes that the user's file, and
/// counts the lines that refer to it from the start of that file.
static std::string relocateLines(StringRef module, const ShaderSource &source) {
  std::vector<uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), words.size() * 4);

  uint32_t file = 0;
  for (size_t at = headerWords; at + 2 < words.size();) {
    auto opcode = spv::Op(words[at] & spv::OpCodeMask);
    uint32_t size = words[at] >> spv::WordCountShift;
    if (size == 0 || at + size > words.size())
      break;
    if (opcode == spv::Op::OpString && !file) {
      file = words[at + 1];
      std::vector<uint32_t> name(source.fileName.size() / 4 + 1);
      std::memcpy(name.data(), source.fileName.data(), source.fileName.size());
      auto text = words.begin() + at + 2;
      words.insert(words.erase(text, text + size - 2), name.begin(),
                   name.end());
      size = 2 + name.size();
      words[at] = size << spv::WordCountShift | uint32_t(opcode);
    } else if (opcode == spv::Op::OpLine && words[at + 1] == file) {
      words[at + 2] += source.firstLine - 1;
    }
    at += size;
  }
  return {reinterpret_cast<const char *>(words.data()), words.size() * 4};
}

/// Lets `source` include the files beside it.
static std::string getIncludeFlag(const ShaderSource &source) {
  StringRef folder = sys::path::parent_path(source.fileName);
  return ("-I" + (folder.empty() ? "." : folder)).str();
}

static Expected<std::string> compileGLSL(const ShaderSource &source,
                                         const FrontEndOptions &options,
                                         const TargetEnv &env) {
  if (!is_contained(stages, source.stage))
    return createStringError("unknown stage '" + source.stage +
                             "'; expected one of " +
                             join(ArrayRef(stages), ", "));
  SmallVector<StringRef> flags = {"--stdin",      "-S",           source.stage,
                                  "-V",           "--target-env", env.client,
                                  "--target-env", env.language};
  if (options.lineInfo)
    flags.push_back("-g");
  append_range(flags, options.preprocessorFlags);

  // The cache's key would not cover an included file.
  StringRef cacheDirectory = options.cacheDirectory;
  std::string includeFlag = getIncludeFlag(source);
  if (StringRef(source.contents).contains("_include")) {
    flags.push_back(includeFlag);
    cacheDirectory = "";
  }

  Expected<std::string> module = run(
      glslang, flags, normalizeText(source.contents), source, cacheDirectory);
  if (!module || !options.lineInfo)
    return module;
  return relocateLines(*module, source);
}

static Expected<std::string> translate(const ShaderSource &source,
                                       const FrontEndOptions &options,
                                       const TargetEnv &env) {
  switch (source.language) {
  case SourceLanguage::GLSL:
    return compileGLSL(source, options, env);
  case SourceLanguage::SPIRVAssembly:
    return run(assembler, {"--target-env", env.name, "-"},
               normalizeText(source.contents), source, options.cacheDirectory);
  case SourceLanguage::SPIRVBinary:
    return source.contents;
  }
  llvm_unreachable("unknown language");
}

Expected<std::string> ir3::compileToSPIRV(const ShaderSource &source,
                                          const FrontEndOptions &options) {
  const TargetEnv *env = find_if(targetEnvs, [&](const TargetEnv &known) {
    return known.name == options.targetEnv;
  });
  if (env == std::end(targetEnvs))
    return createStringError("unknown target environment '" +
                             options.targetEnv +
                             "'; expected spv1.0 to spv1.6, vulkan1.0 to "
                             "vulkan1.3, or vulkan1.1spv1.4");

  Expected<std::string> module = translate(source, options, *env);
  if (!module || options.optimizerFlags.empty())
    return module;
  // The validator refuses modules newer than itself, and layouts that only a
  // device feature allows.
  SmallVector<StringRef> flags = {"--skip-validation", "-"};
  append_range(flags, options.optimizerFlags);
  return run(optimizer, flags, *module, source, options.cacheDirectory);
}

Expected<ShaderSource> ir3::readShaderSource(StringRef path, StringRef stage) {
  Expected<std::string> contents = readFile(path);
  if (!contents)
    return contents.takeError();

  StringRef stem = path;
  stem.consume_back(".glsl");
  StringRef extension = sys::path::extension(stem).substr(1);
  if (stage.empty() && is_contained(stages, extension))
    stage = extension;

  ShaderSource source{SourceLanguage::SPIRVBinary, stage.str(),
                      std::move(*contents), getDisplayName(path).str()};
  if (isSPIRV(source.contents) || extension == "spv")
    return source;
  if (!stage.empty())
    source.language = SourceLanguage::GLSL;
  else if (extension == "spvasm" ||
           StringRef(source.contents).contains("OpMemoryModel"))
    source.language = SourceLanguage::SPIRVAssembly;
  else
    return createStringError(
        source.fileName +
        ": not SPIR-V; for GLSL, end the name in its stage (." +
        join(ArrayRef(stages), ", .") + ") or pass --stage");
  return source;
}

Expected<std::string> ir3::compilePDLL(StringRef path, StringRef prelude,
                                       ArrayRef<std::string> includeDirs) {
  Expected<std::string> text = readText(path);
  if (!text)
    return text;
  ShaderSource source{.fileName = path.str()};
  std::string beside = getIncludeFlag(source);
  SmallVector<StringRef> flags = {"-x=mlir", beside};
  for (StringRef folder : includeDirs)
    append_values(flags, "-I", folder);
  return run(pdll, flags, prelude.str() + *text, source, /*directory=*/"");
}
