//===- FrontEnd.cpp - From shader source to SPIR-V ------------------------===//
//
// This chooses the tools for a source, and their flags.
// GLSL that includes files is read from a tree of copies: see Includes.h.
//
//===----------------------------------------------------------------------===//

#include "Support/FrontEnd.h"

#include "ExternalTool.h"
#include "GLSLText.h"
#include "ModuleWords.h"
#include "OpenCLSource.h"

#include "Support/Files.h"
#include "Support/MLIRSource.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace ir3;

namespace {

/// A target environment, as SPIRV-Tools names it and as glslang does.
struct TargetEnv {
  StringLiteral name, client, language;
};

} // namespace

static constexpr ExternalTool glslang = {"glslangValidator", "glslang-tools",
                                         "^ERROR: ([^:]+):([0-9]+): (.*)$"};
static constexpr ExternalTool dxc = {
    "dxc", "the DirectX Shader Compiler",
    "^([^:]+):([0-9]+):[0-9]+: [a-z ]*error: (.*)$", "", "-Fo"};
static constexpr ExternalTool assembler = {"spirv-as", "spirv-tools",
                                           "^()error: ([0-9]+): [0-9]+: (.*)$"};
static constexpr ExternalTool optimizer = {"spirv-opt", "spirv-tools", ""};
static constexpr ExternalTool pdll = {"mlir-pdll", "mlir-22-tools",
                                      "^([^:]+):([0-9]+):[0-9]+: error: (.*)$",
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

bool ir3::isSPIRV(StringRef bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") ||
         bytes.starts_with("\x07\x23\x02\x03");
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

static StringRef getFunction(const FrontEndOptions &options) {
  return options.entry.empty() ? StringRef("main") : options.entry;
}

/// Runs `tool` on GLSL or HLSL, with its macros and the files that it includes.
static Expected<std::string> compileText(const ExternalTool &tool,
                                         SmallVector<StringRef> flags,
                                         const ShaderSource &source,
                                         const FrontEndOptions &options) {
  std::vector<std::string> folders = {getFolder(source)};
  for (StringRef flag : options.preprocessorFlags) {
    if (flag.consume_front("-I"))
      folders.push_back(flag.str());
    else
      flags.push_back(flag);
  }
  folders.emplace_back(".");

  std::string original = normalizeText(source.contents);
  std::string text = source.language == SourceLanguage::HLSL
                         ? original
                         : adaptForGlslang(original);
  IncludeTree includes;
  // dxc cannot read its standard input.
  bool needsFiles = &tool == &dxc || IncludeTree::isNeededFor(text);
  if (!needsFiles)
    flags.insert(flags.begin(), "--stdin");
  else if (Error error = includes.build(text, folders))
    return createStringError(source.fileName + ": " +
                             toString(std::move(error)));
  append_range(flags, includes.getArguments());

  Expected<std::string> module = runTool(
      {tool, flags, text, source, needsFiles ? &includes : nullptr}, options);
  if (module && !isWhole(*module))
    return createStringError(source.fileName + ": the output of " + tool.name +
                             " is incomplete");
  if (!module || !options.lineInfo)
    return module;
  return restoreSources(*module, source, original, includes);
}

/// `isForOpenGL` gathers loose uniforms into a block, and numbers whatever has
/// no binding or location.
static Expected<std::string> runGlslang(const ShaderSource &source,
                                        const FrontEndOptions &options,
                                        const TargetEnv &env,
                                        bool isForOpenGL) {
  SmallVector<StringRef> flags = {"-S",           source.stage, "-V",
                                  "--target-env", env.client,   "--target-env",
                                  env.language};
  if (options.lineInfo)
    flags.push_back("-g");
  bool isHLSL = source.language == SourceLanguage::HLSL;
  if (isHLSL)
    append_values(flags, "-D", "-e", getFunction(options),
                  "--auto-map-bindings", "--hlsl-iomap");
  if (isForOpenGL)
    append_values(flags, "-R", "--auto-map-bindings", "--auto-map-locations");
  std::vector<std::string> shifts;
  if (isHLSL || isForOpenGL)
    shifts = getShifts(isHLSL ? 0 : find(stages, source.stage) - stages);
  append_range(flags, shifts);
  Expected<std::string> module = compileText(glslang, flags, source, options);
  if (module || !isHLSL)
    return module;
  std::string message = toString(module.takeError());
  if (StringRef(message).contains("Entry point not found"))
    message = source.fileName + ": there is no function '" +
              getFunction(options).str() +
              "'; name the entry point with --entry";
  return createStringError(message);
}

static Expected<std::string> runDXC(const ShaderSource &source,
                                    const FrontEndOptions &options,
                                    const TargetEnv &env) {
  // In the order of `stages`.
  static constexpr StringLiteral profiles[] = {"vs_6_6", "hs_6_6", "ds_6_6",
                                               "gs_6_6", "ps_6_6", "cs_6_6"};
  std::string target = ("-fspv-target-env=" + env.client).str();
  SmallVector<StringRef> flags = {
      "-spirv", target,
      "-T",     profiles[find(stages, source.stage) - stages],
      "-E",     getFunction(options)};
  append_values(flags, "-fvk-t-shift", "100", "all", "-fvk-s-shift", "200",
                "all", "-fvk-u-shift", "300", "all");
  if (options.lineInfo)
    flags.push_back("-Zi");
  return compileText(dxc, flags, source, options);
}

static Expected<std::string> compileShader(const ShaderSource &source,
                                           const FrontEndOptions &options,
                                           const TargetEnv &env) {
  if (!is_contained(stages, source.stage))
    return createStringError("unknown stage '" + source.stage +
                             "'; expected one of " +
                             join(ArrayRef(stages), ", "));
  if (source.language == SourceLanguage::HLSL &&
      sys::findProgramByName(dxc.name))
    return runDXC(source, options, env);

  // Nothing in an ES shader says which API it is for, so Vulkan's rules get the
  // first try. OpenGL's allow more, which makes their message the one to give.
  Expected<std::string> module = runGlslang(source, options, env, false);
  if (module || !isES(normalizeText(source.contents)))
    return module;
  consumeError(module.takeError());
  return runGlslang(source, options, env, true);
}

static Expected<std::string> compileMLIR(const ShaderSource &source,
                                         const FrontEndOptions &options) {
  std::string mlir = normalizeMLIR(source.contents, source.firstLine);
  if (!isUpstreamMLIR(mlir))
    return mlir;
  static char inThisProgram;
  std::string program = sys::fs::getMainExecutable("", &inThisProgram);
  ExternalTool converter = {"ir3-to-spirv", "a build that has IR3_ENABLE_LLVM",
                            "^ir3-to-spirv: error: (.+):([0-9]+): (.*)$",
                            sys::path::parent_path(program)};
  // The blank lines that `mlir` starts with make its lines right.
  ShaderSource padded{.fileName = source.fileName};
  std::string name = "--name=" + source.fileName;
  std::string entry = "--entry=" + options.entry;
  return runTool({converter, {name, entry, "-"}, mlir, padded}, options);
}

static Expected<std::string> translate(const ShaderSource &source,
                                       const FrontEndOptions &options,
                                       const TargetEnv &env) {
  switch (source.language) {
  case SourceLanguage::GLSL:
  case SourceLanguage::HLSL:
    return compileShader(source, options, env);
  case SourceLanguage::SPIRVAssembly:
    return runTool({assembler,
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
  return runTool({optimizer, flags, *module, source}, options);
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
  return runTool({pdll, flags, prelude.str() + *text, source}, {});
}
