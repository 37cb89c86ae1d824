//===- Compiler.cpp - Compile SPIR-V for a GPU, from C --------------------===//

#include "ir3-c/Compiler.h"

#include "Compiler/Backend.h"
#include "Compiler/Compiler.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

struct IR3Compiler {
  std::unique_ptr<Compiler> compiler;
  /// Why there is no compiler.
  Diagnostic error;
  std::mutex logMutex;
  IR3LogCallback log = nullptr;
  void *logData = nullptr;
};

namespace {
/// Text that is made when first asked for, since that takes as long as a small
/// compile.
class LazyText {
public:
  const std::string &get(function_ref<std::string()> make) const {
    std::call_once(once, [&] { text = make(); });
    return text;
  }

private:
  mutable std::string text;
  mutable std::once_flag once;
};
} // namespace

struct IR3Result {
  CompileResult result;
  std::string diagnostics;
  std::string gpu;
  std::vector<std::string> statNames;
  LazyText json, stored;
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
  } else if (name == "rules") {
    return addRuleFiles(options, value.str());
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

static const CompiledShader *getVariant(const IR3Result *result,
                                        IR3Variant variant) {
  const CompiledShader *shader = result->result.compiled.get();
  return shader && variant == IR3_BINNING ? shader->getBinning() : shader;
}

static IR3Result *wrap(CompileResult result) {
  auto *handle = new IR3Result{std::move(result)};
  handle->diagnostics = toString(handle->result.diagnostics);
  if (const CompiledPtr &shader = handle->result.compiled) {
    handle->gpu = shader->getGPU();
    for (const Column &column : cantFail(findBackend(handle->gpu)).getColumns())
      handle->statNames.push_back(column.name.str());
  }
  return handle;
}

static std::vector<CompileResult> compile(const IR3Compiler &handle,
                                          ArrayRef<IR3Stage> given) {
  auto fail = [&](Diagnostic error) {
    return std::vector<CompileResult>(given.size(),
                                      {.diagnostics = {std::move(error)}});
  };
  if (!handle.compiler)
    return fail(handle.error);
  std::vector<PipelineStage> stages;
  for (const auto &[spirv, size, settings] : given) {
    stages.push_back({{static_cast<const char *>(spirv), size},
                      {.target = handle.compiler->getOptions().target}});
    if (Error error = setOptions(stages.back().options, settings))
      return fail(toDiagnostic(std::move(error)));
  }
  return handle.compiler->compileLinked(stages);
}

const char *ir3GetVersion() { return IR3_VERSION; }

const char *ir3GetGPUName(uint64_t chipId) {
  std::optional<StringRef> name = expectedToOptional(findChip(chipId));
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a zero follows.
  return name ? name->data() : nullptr;
}

IR3Compiler *ir3CompilerCreate(const char *const *settings) {
  auto *handle = new IR3Compiler;
  CompilerOptions options;
  options.log = [handle](StringRef text) {
    std::lock_guard lock(handle->logMutex);
    if (handle->log)
      handle->log(handle->logData, text.str().c_str());
  };
  Error error = setOptions(options, settings);
  // `nocache` holds wherever it stands.
  for (; settings && *settings && !error; ++settings)
    if (StringRef(*settings).starts_with("debug="))
      cantFail(setOption(options, *settings));
  if (!error)
    error = Compiler::create(std::move(options)).moveInto(handle->compiler);
  handle->error = toDiagnostic(std::move(error));
  return handle;
}

const char *ir3CompilerGetError(const IR3Compiler *compiler) {
  return compiler->compiler ? nullptr : compiler->error.message.c_str();
}

void ir3CompilerSetLog(IR3Compiler *compiler, IR3LogCallback callback,
                       void *userData) {
  std::lock_guard lock(compiler->logMutex);
  compiler->log = callback;
  compiler->logData = userData;
}

void ir3CompilerDestroy(IR3Compiler *compiler) { delete compiler; }

IR3Result *ir3Compile(const IR3Compiler *compiler, const void *spirv,
                      size_t size, const char *const *options) {
  return wrap(
      std::move(compile(*compiler, IR3Stage{spirv, size, options}).front()));
}

void ir3CompileLinked(const IR3Compiler *compiler, const IR3Stage *stages,
                      size_t count, IR3Result **results) {
  for (CompileResult &result : compile(*compiler, {stages, count}))
    *results++ = wrap(std::move(result));
}

void ir3ResultDestroy(IR3Result *result) { delete result; }

IR3Status ir3ResultGetStatus(const IR3Result *result) {
  if (result->result.compiled)
    return IR3_SUCCESS;
  return result->result.isUnsupported() ? IR3_UNSUPPORTED : IR3_ERROR;
}

const char *ir3ResultGetDiagnostics(const IR3Result *result) {
  return result->diagnostics.c_str();
}

const char *ir3ResultGetGPU(const IR3Result *result) {
  return result->result.compiled ? result->gpu.c_str() : nullptr;
}

const void *ir3ResultGetBytes(const IR3Result *result, IR3Variant variant,
                              size_t *size) {
  const CompiledShader *shader = getVariant(result, variant);
  *size = shader ? shader->getBytes().size() : 0;
  return shader ? shader->getBytes().bytes_begin() : nullptr;
}

const uint64_t *ir3ResultGetCode(const IR3Result *result, IR3Variant variant,
                                 size_t *count) {
  const CompiledShader *shader = getVariant(result, variant);
  const adreno::Program *program = shader ? shader->getProgram() : nullptr;
  *count = program ? program->code.size() : 0;
  return program ? program->code.data() : nullptr;
}

bool ir3ResultGetStat(const IR3Result *result, IR3Variant variant,
                      const char *name, uint32_t *value) {
  if (const CompiledShader *shader = getVariant(result, variant))
    for (const NamedCount &statistic : shader->getStatistics())
      if (statistic.name == name && statistic.value) {
        *value = *statistic.value;
        return true;
      }
  return false;
}

const char *ir3ResultGetStatName(const IR3Result *result, size_t index) {
  return index < result->statNames.size() ? result->statNames[index].c_str()
                                          : nullptr;
}

const char *ir3ResultGetJSON(const IR3Result *result) {
  const CompiledPtr &shader = result->result.compiled;
  if (!shader)
    return nullptr;
  return result->json
      .get([&] {
        return formatv("{0}", shader->addKernelTo(shader->toJSON())).str();
      })
      .c_str();
}

const void *ir3ResultStore(const IR3Result *result, size_t *size) {
  *size = 0;
  const CompiledPtr &shader = result->result.compiled;
  if (!shader)
    return nullptr;
  const std::string &bytes =
      result->stored.get([&] { return storeShader(*shader); });
  *size = bytes.size();
  return bytes.data();
}

IR3Result *ir3ResultLoad(const void *bytes, size_t size) {
  Expected<CompiledPtr> shader =
      loadShader({static_cast<const char *>(bytes), size});
  if (!shader)
    return wrap({.diagnostics = {toDiagnostic(shader.takeError())}});
  return wrap({.compiled = std::move(*shader)});
}
