//===- Compiler.cpp - Compile SPIR-V for Adreno, from C -------------------===//

#include "ir3-c/Compiler.h"

#include "Compiler/Compiler.h"

#include "llvm/Support/JSON.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

struct IR3Compiler {
  std::unique_ptr<Compiler> compiler;
  std::string error;
};

struct IR3Result {
  CompileResult result;
  std::string diagnostics;
  /// Made when first asked for, since that takes as long as a small compile.
  mutable std::string json;
  mutable std::once_flag hasJSON;
};

static Error setOption(CompilerOptions &options, StringRef setting) {
  auto [name, value] = setting.split('=');
  if (name == "debug")
    return setDebugSwitches(options, value);
  if (name == "cache_size") {
    if (value.getAsInteger(10, options.cacheMaxBytes))
      return createStringError("cache_size must be a number of bytes, not '" +
                               value + "'");
  } else if (name == "cache_dir") {
    options.cacheDirectory = value;
  } else if (name == "override_dir") {
    options.overrideDirectory = value;
  } else if (name == "disable_pass") {
    options.disabledPasses.push_back(value.str());
  } else if (setting == "check") {
    options.check = true;
  } else {
    return setTargetOption(options.target, setting);
  }
  return Error::success();
}

/// `shader.target` must be set.
static Error setOption(ShaderOptions &shader, StringRef setting) {
  auto [name, value] = setting.split('=');
  if (name == "stage")
    return parseStage(value).moveInto(shader.stage);
  if (name == "spec")
    return parseSpecialization(value).moveInto(
        shader.specializations.emplace_back());
  if (name == "layout")
    return parsePipelineLayout(value, "layout").moveInto(shader.target->layout);
  if (name == "name")
    shader.name = value;
  else if (name == "entry")
    shader.entry = value;
  else
    return setTargetOption(*shader.target, setting);
  return Error::success();
}

template <typename Options>
static Error setOptions(Options &options, const char *const *settings) {
  for (; settings && *settings; ++settings)
    if (Error error = setOption(options, *settings))
      return error;
  return Error::success();
}

static const adreno::Program *getVariant(const IR3Result *result,
                                         IR3Variant variant) {
  const std::optional<adreno::Program> &program = result->result.program;
  if (!program)
    return nullptr;
  return variant == IR3_BINNING ? program->binning.get() : &*program;
}

static CompileResult compile(const IR3Compiler &handle, StringRef spirv,
                             const char *const *settings) {
  if (!handle.compiler)
    return {.diagnostics = {{.message = handle.error}}};
  ShaderOptions shader{.target = handle.compiler->getOptions().target};
  if (Error error = setOptions(shader, settings))
    return {.diagnostics = {{.message = toString(std::move(error))}}};
  return handle.compiler->compile(spirv, shader);
}

const char *ir3GetVersion() { return IR3_VERSION; }

IR3Compiler *ir3CompilerCreate(const char *const *settings) {
  auto *handle = new IR3Compiler;
  CompilerOptions options;
  Error error = setOptions(options, settings);
  if (!error)
    error = Compiler::create(std::move(options)).moveInto(handle->compiler);
  handle->error = toString(std::move(error));
  return handle;
}

const char *ir3CompilerGetError(const IR3Compiler *compiler) {
  return compiler->compiler ? nullptr : compiler->error.c_str();
}

void ir3CompilerDestroy(IR3Compiler *compiler) { delete compiler; }

IR3Result *ir3Compile(const IR3Compiler *compiler, const void *spirv,
                      size_t size, const char *const *options) {
  auto *handle = new IR3Result{
      compile(*compiler, {static_cast<const char *>(spirv), size}, options)};
  handle->diagnostics = toString(handle->result.diagnostics);
  return handle;
}

void ir3ResultDestroy(IR3Result *result) { delete result; }

IR3Status ir3ResultGetStatus(const IR3Result *result) {
  if (result->result.program)
    return IR3_SUCCESS;
  return result->result.isUnsupported() ? IR3_UNSUPPORTED : IR3_ERROR;
}

const char *ir3ResultGetDiagnostics(const IR3Result *result) {
  return result->diagnostics.c_str();
}

const uint64_t *ir3ResultGetCode(const IR3Result *result, IR3Variant variant,
                                 size_t *count) {
  const adreno::Program *program = getVariant(result, variant);
  *count = program ? program->code.size() : 0;
  return program ? program->code.data() : nullptr;
}

bool ir3ResultGetStat(const IR3Result *result, IR3Variant variant,
                      const char *name, uint32_t *value) {
  const adreno::Program *program = getVariant(result, variant);
  for (const adreno::StatsColumn &column : adreno::statsColumns())
    if (program && column.name == name) {
      *value = program->stats.*column.member;
      return true;
    }
  return false;
}

const char *ir3ResultGetJSON(const IR3Result *result) {
  if (!result->result.program)
    return nullptr;
  std::call_once(result->hasJSON, [&] {
    raw_string_ostream(result->json) << toJSON(*result->result.program);
  });
  return result->json.c_str();
}
