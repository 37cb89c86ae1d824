//===- FrontEnd.cpp - From shader source to SPIR-V ------------------------===//
//
// Each tool reads its standard input, so that nothing the user named reaches a
// command line as a flag, and the result does not depend on a temporary name.
// GLSL that includes files is read from a tree of copies: see Includes.h.
//
//===----------------------------------------------------------------------===//

#include "Support/FrontEnd.h"

#include "GLSLText.h"
#include "Includes.h"

#include "Support/Files.h"
#include "Support/Hash.h"
#include "Support/MLIRSource.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include "spirv/unified1/spirv.hpp11"

using namespace llvm;
using namespace ir3;

namespace {

struct Tool {
  StringLiteral name;
  /// The Debian package that holds it.
  StringLiteral package;
  /// Matches a message about a line; captures the file, line and text.
  StringLiteral locatedError;
  /// Where it is, if that is not on the PATH.
  StringRef folder = "";
};

/// A target environment, as SPIRV-Tools names it and as glslang does.
struct TargetEnv {
  StringLiteral name, client, language;
};

/// One run of a tool.
struct Command {
  const Tool &tool;
  ArrayRef<StringRef> flags;
  StringRef input;
  const ShaderSource &source;
  const IncludeTree *includes = nullptr;
};

} // namespace

static constexpr Tool glslang = {"glslangValidator", "glslang-tools",
                                 "^ERROR: ([^:]+):([0-9]+): (.*)$"};
static constexpr Tool assembler = {"spirv-as", "spirv-tools",
                                   "^()error: ([0-9]+): [0-9]+: (.*)$"};
static constexpr Tool optimizer = {"spirv-opt", "spirv-tools", ""};
static constexpr Tool pdll = {"mlir-pdll", "mlir-22-tools",
                              "^([^:]+):([0-9]+):[0-9]+: error: (.*)$",
                              IR3_LLVM_TOOLS_DIR};

static constexpr Tool clang = {"clang", "clang-22",
                               "^([^:]+):([0-9]+):[0-9]+: [a-z ]*error: (.*)$",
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

/// Whether `module` reaches its end: its last function is closed, and every
/// function that it refers to is there. A cut anywhere else leaves no entry
/// point, or takes only functions that nothing calls.
static bool isWhole(StringRef module) {
  auto word = [&](size_t at) {
    return support::endian::read32(module.data() + 4 * at, endianness::native);
  };
  size_t end = module.size() / 4, at = headerWords;
  DenseSet<uint64_t> defined, needed;
  spv::Op opcode = spv::Op::OpNop;
  for (size_t size; at < end; at += size) {
    opcode = spv::Op(word(at) & spv::OpCodeMask);
    size = word(at) >> spv::WordCountShift;
    if (size == 0 || at + size > end)
      return false;
    if (opcode == spv::Op::OpFunction && size > 2)
      defined.insert(word(at + 2));
    else if (opcode == spv::Op::OpEntryPoint && size > 2)
      needed.insert(word(at + 2));
    else if (opcode == spv::Op::OpFunctionCall && size > 3)
      needed.insert(word(at + 3));
  }
  return module.size() % 4 == 0 && opcode == spv::Op::OpFunctionEnd &&
         set_is_subset(needed, defined);
}

/// "FILE:LINE: text" if `message` is about a line, with the user's file.
static std::optional<std::string> locate(const Tool &tool, StringRef message,
                                         const ShaderSource &source) {
  SmallVector<StringRef> groups;
  unsigned number;
  if (tool.locatedError.empty() ||
      !Regex(tool.locatedError).match(message, &groups) ||
      !to_integer(groups[2], number))
    return std::nullopt;
  StringRef file = groups[1];
  if (all_of(file, isDigit) || file == "stdin" || file == "<stdin>") {
    file = source.fileName;
    number += source.firstLine - 1;
  }
  return (file + ":" + Twine(number) + ": " + groups[3].trim()).str();
}

/// Turns what a failed tool printed into one message, with a line for each of
/// its errors.
static Error explainFailure(const Tool &tool, StringRef log,
                            const ShaderSource &source) {
  auto isError = [](StringRef line) {
    return line.contains_insensitive("error: ");
  };
  SmallVector<StringRef> all = to_vector(split(log, '\n'));
  SmallVector<std::string> errors;
  for (auto [index, line] : enumerate(all)) {
    // These only count the errors before them.
    if (!isError(line) ||
        (!errors.empty() && (line.contains("compilation terminated") ||
                             line.contains("No code generated") ||
                             line.contains("Missing entry point"))))
      continue;
    std::string &error = errors.emplace_back(line.trim());
    // A colon announces a list, with an item to a line.
    if (error.ends_with(':'))
      error += " " + join(ArrayRef(all).drop_front(index + 1).take_until(
                              [&](StringRef item) {
                                return isError(item) || item.trim().empty();
                              }),
                          ", ");
  }
  if (errors.empty())
    errors.emplace_back(log.trim());

  for (std::string &error : errors) {
    StringRef reason = error;
    if (std::optional<std::string> located = locate(tool, error, source)) {
      error = *located;
    } else if (reason.consume_front((tool.name + ": error: ").str())) {
      error = reason.str();
    } else {
      reason.consume_front_insensitive("error: ");
      error = (source.fileName + ": " + tool.name + " failed: " + reason).str();
    }
  }
  return createStringError(join(errors, "\n"));
}

/// The tools do not notice when a write fails, so ask whether one more would.
static std::error_code checkRoomAfter(StringRef path) {
  std::error_code code;
  raw_fd_ostream os(path, code, sys::fs::OF_Append);
  if (code)
    return code;
  os << '\n';
  os.close();
  code = os.error();
  os.clear_error();
  return code;
}

/// Runs `program`, and returns the file that it writes for `-o`.
static Expected<std::string> execute(const Command &command,
                                     StringRef program) {
  const auto &[tool, flags, input, source, includes] = command;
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
  StringRef resultPath = paths[status == 0 ? Out : Log];
  Expected<std::string> result = readScratchFile(resultPath);
  if (!result)
    return result;
  if (std::error_code code = checkRoomAfter(resultPath))
    return createStringError(
        source.fileName + ": " + tool.name + " cannot write its output in '" +
        sys::path::parent_path(resultPath) + "': " + code.message());
  if (status == 0)
    return result;
  std::string log = normalizeText(*result) + failure;
  return explainFailure(tool, includes ? includes->restoreNames(log) : log,
                        source);
}

/// `execute`, through the cache if `options` name one.
static Expected<std::string> run(const Command &command,
                                 const FrontEndOptions &options) {
  const Tool &tool = command.tool;
  StringRef folder = tool.folder;
  ErrorOr<std::string> program = sys::findProgramByName(
      tool.name, ArrayRef(&folder, folder.empty() ? 0 : 1));
  sys::fs::file_status status;
  if (!program || sys::fs::status(*program, status))
    return createStringError(command.source.fileName + ": " + tool.name +
                             " was not found; install " + tool.package);
  // The key would not cover an included file.
  if (options.cacheDirectory.empty() || command.includes)
    return execute(command, *program);

  std::string version = itostr(sys::toTimeT(status.getLastModificationTime()));
  SmallVector<StringRef> parts = {*program, version, command.input};
  append_range(parts, command.flags);
  std::string key = getCacheKey(parts);
  DiskCache cache(options.cacheDirectory, options.cacheMaxBytes);
  if (std::optional<std::string> cached = cache.lookup(key);
      cached && isWhole(*cached))
    return std::move(*cached);

  Expected<std::string> module = execute(command, *program);
  if (module && isWhole(*module))
    cache.store(key, *module);
  return module;
}

static std::string getFolder(const ShaderSource &source) {
  StringRef folder = sys::path::parent_path(source.fileName);
  return folder.empty() ? "." : folder.str();
}

/// OpenGL and Direct3D number each kind of resource apart, so each kind gets a
/// hundred bindings of its own, within the given thousand.
static std::vector<std::string> getShifts(size_t thousand) {
  static constexpr StringLiteral kinds[] = {"UBO",   "texture", "sampler",
                                            "image", "ssbo",    "uav"};
  std::vector<std::string> flags;
  for (auto [index, kind] : enumerate(kinds))
    append_values(flags, ("--shift-" + kind + "-binding").str(),
                  utostr(1000 * thousand + 100 * index));
  return flags;
}

/// `isForOpenGL` gathers loose uniforms into a block, and numbers whatever has
/// no binding or location.
static Expected<std::string> runGlslang(const ShaderSource &source,
                                        const FrontEndOptions &options,
                                        const TargetEnv &env,
                                        bool isForOpenGL) {
  if (!is_contained(stages, source.stage))
    return createStringError("unknown stage '" + source.stage +
                             "'; expected one of " +
                             join(ArrayRef(stages), ", "));
  SmallVector<StringRef> flags = {"-S",           source.stage, "-V",
                                  "--target-env", env.client,   "--target-env",
                                  env.language};
  if (options.lineInfo)
    flags.push_back("-g");
  bool isHLSL = source.language == SourceLanguage::HLSL;
  if (isHLSL)
    append_values(flags, "-D", "-e",
                  options.entry.empty() ? StringRef("main") : options.entry,
                  "--auto-map-bindings", "--hlsl-iomap");
  if (isForOpenGL)
    append_values(flags, "-R", "--auto-map-bindings", "--auto-map-locations");
  std::vector<std::string> shifts;
  if (isHLSL || isForOpenGL)
    shifts = getShifts(isHLSL ? 0 : find(stages, source.stage) - stages);
  append_range(flags, shifts);
  std::vector<std::string> folders = {getFolder(source)};
  for (StringRef flag : options.preprocessorFlags) {
    if (flag.consume_front("-I"))
      folders.push_back(flag.str());
    else
      flags.push_back(flag);
  }
  folders.emplace_back(".");

  std::string original = normalizeText(source.contents);
  std::string text = isHLSL ? original : adaptForGlslang(original);
  IncludeTree includes;
  bool hasIncludes = IncludeTree::isNeededFor(text);
  if (!hasIncludes)
    flags.insert(flags.begin(), "--stdin");
  else if (Error error = includes.build(text, folders))
    return createStringError(source.fileName + ": " +
                             toString(std::move(error)));
  append_range(flags, includes.getArguments());

  Expected<std::string> module =
      run({glslang, flags, text, source, hasIncludes ? &includes : nullptr},
          options);
  if (module && !isWhole(*module))
    return createStringError(source.fileName + ": the output of " +
                             glslang.name + " is incomplete");
  if (!module || !options.lineInfo)
    return module;
  return restoreSources(*module, source, original, includes);
}

/// Nothing in an ES shader says which API it is for, so Vulkan's rules get the
/// first try. OpenGL's allow more, which makes their message the one to give.
static Expected<std::string> compileGLSL(const ShaderSource &source,
                                         const FrontEndOptions &options,
                                         const TargetEnv &env) {
  Expected<std::string> module = runGlslang(source, options, env, false);
  if (module || !isES(normalizeText(source.contents)))
    return module;
  consumeError(module.takeError());
  return runGlslang(source, options, env, true);
}

/// Renames some functions, so that LLVM's back end leaves their calls to our
/// importer. It would make a costly `fma` of each `a * b + c` that may be
/// contracted, and it gets the others wrong: see docs/opencl.md.
static std::string hideFromBackEnd(StringRef ir) {
  static const Regex product("@llvm\\.fmuladd\\."),
      conversion("@(_Z[0-9]+(convert_|vloada_half|get_image_channel_|dot_[a-z_]"
                 "*4x8))");
  std::string result;
  for (StringRef line : split(ir, '\n')) {
    // Such a line defines a variable, which may hold any text.
    bool mayCall = !line.starts_with("@") && line.contains('@');
    result += mayCall ? conversion.sub("@opencl.\\1",
                                       product.sub("@opencl._Z3mad", line))
                      : line.str();
    result += '\n';
  }
  return result;
}

static Expected<std::string> compileOpenCL(const ShaderSource &source,
                                           const FrontEndOptions &options) {
  std::string beside = "-I" + getFolder(source);
  // A plain `inline` function must keep its body if it is not inlined.
  SmallVector<StringRef> flags = {"--target=spirv64",
                                  "-fno-discard-value-names",
                                  "-x",
                                  "cl",
                                  "-O2",
                                  "-S",
                                  "-emit-llvm",
                                  "-cl-std=CL1.2",
                                  "-fgnu89-inline",
                                  "-Xclang",
                                  "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64",
                                  beside,
                                  "-"};
  // LLVM would give 64 bits to each counter that is used as an index.
  append_values(flags, "-mllvm", "-indvars-widen-indvars=false");
  // Its vectorizers make masks such as `i4`, on which its back end fails.
  append_values(flags, "-fno-vectorize", "-fno-slp-vectorize");
  append_range(flags, options.preprocessorFlags);
  for (StringRef flag : options.kernelFlags) {
    if (!flag.starts_with("-cl-") && !flag.starts_with("-D") &&
        !flag.starts_with("-I"))
      return createStringError(
          source.fileName + ": '" + flag +
          "' is not a build option; expected -D, -I or -cl-");
    flags.push_back(flag);
  }
  Expected<std::string> ir =
      run({clang, flags, normalizeText(source.contents), source}, {});
  if (!ir)
    return ir;
  constexpr Tool backEnd = {clang.name, clang.package, "", clang.folder};
  // It asks for the second even of some formats that are in constant memory.
  StringRef extensions = "--spirv-ext=+SPV_KHR_bit_instructions,"
                         "+SPV_EXT_relaxed_printf_string_address_space";
  return run({backEnd,
              {"--target=spirv64", "-fno-discard-value-names",
               "-fno-crash-diagnostics", "-x", "ir", "-O2", "-Xclang",
               "-disable-llvm-passes", "-mllvm", extensions, "-c", "-"},
              hideFromBackEnd(*ir),
              source},
             options);
}

static Expected<std::string> compileMLIR(const ShaderSource &source,
                                         const FrontEndOptions &options) {
  std::string mlir = normalizeMLIR(source.contents, source.firstLine);
  if (!isUpstreamMLIR(mlir))
    return mlir;
  static char inThisProgram;
  std::string program = sys::fs::getMainExecutable("", &inThisProgram);
  Tool converter = {"ir3-to-spirv", "a build that has IR3_ENABLE_LLVM",
                    "^ir3-to-spirv: error: (.+):([0-9]+): (.*)$",
                    sys::path::parent_path(program)};
  // The blank lines that `mlir` starts with make its lines right.
  ShaderSource padded{.fileName = source.fileName};
  std::string name = "--name=" + source.fileName;
  std::string entry = "--entry=" + options.entry;
  return run({converter, {name, entry, "-"}, mlir, padded}, options);
}

static Expected<std::string> translate(const ShaderSource &source,
                                       const FrontEndOptions &options,
                                       const TargetEnv &env) {
  switch (source.language) {
  case SourceLanguage::GLSL:
  case SourceLanguage::HLSL:
    return compileGLSL(source, options, env);
  case SourceLanguage::SPIRVAssembly:
    return run({assembler,
                {"--target-env", env.name, "-"},
                normalizeText(source.contents),
                source},
               options);
  case SourceLanguage::SPIRVBinary:
    return source.contents;
  case SourceLanguage::OpenCL:
    return compileOpenCL(source, options);
  case SourceLanguage::MLIR:
    return compileMLIR(source, options);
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
  if (source.language == SourceLanguage::MLIR && !isSPIRV(*module))
    return createStringError(source.fileName +
                             ": spirv-opt does not apply to nir or ir3");
  // The validator refuses modules newer than itself, and layouts that only a
  // device feature allows.
  SmallVector<StringRef> flags = {"-"};
  if (!options.validates)
    flags.push_back("--skip-validation");
  append_range(flags, options.optimizerFlags);
  return run({optimizer, flags, *module, source}, options);
}

Expected<ShaderSource> ir3::readShaderSource(StringRef path, StringRef stage) {
  Expected<std::string> contents = readFile(path);
  if (!contents)
    return contents.takeError();

  StringRef stem = path;
  bool isHLSL = stem.consume_back(".hlsl");
  stem.consume_back(".glsl");
  StringRef extension = sys::path::extension(stem).substr(1);
  if (stage.empty() && is_contained(stages, extension))
    stage = extension;

  ShaderSource source{SourceLanguage::SPIRVBinary, stage.str(),
                      std::move(*contents), getDisplayName(path).str()};
  if (isSPIRV(source.contents) || extension == "spv")
    return source;
  if (hasMLIRExtension(path) || isMLIR(source.contents))
    source.language = SourceLanguage::MLIR;
  else if (extension == "cl")
    source.language = SourceLanguage::OpenCL;
  else if (!stage.empty())
    source.language = isHLSL ? SourceLanguage::HLSL : SourceLanguage::GLSL;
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
  std::string beside = "-I" + getFolder(source);
  SmallVector<StringRef> flags = {"-x=mlir", beside};
  for (StringRef folder : includeDirs)
    append_values(flags, "-I", folder);
  return run({pdll, flags, prelude.str() + *text, source}, {});
}
