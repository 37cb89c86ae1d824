//===- Measure.cpp - Compile many shaders into a table --------------------===//
//
// Threads take shaders in any order, but their lines and messages are collected
// in the order of the list, so that the output does not depend on the threads.
//
//===----------------------------------------------------------------------===//

#include "Measure.h"
#include "Cells.h"
#include "Numbers.h"

#include "Compiler/Backend.h"
#include "Compiler/PipelineFiles.h"
#include "Support/Files.h"
#include "Support/Hash.h"
#include "Support/MLIRSource.h"
#include "Target/SPIRV/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

#include "spirv/unified1/spirv.hpp11"

#include <ctime>

using namespace llvm;
using namespace ir3;
using namespace ir3::stats;

bool stats::isSourceName(StringRef path) {
  if (!path.consume_back(".glsl"))
    path.consume_back(".hlsl");
  return is_contained(
      {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".cl", ".spvasm"},
      sys::path::extension(path));
}

static Error addFolder(StringRef folder, StringRef prefix, bool withSources,
                       std::vector<ShaderFile> &shaders) {
  std::error_code code;
  for (sys::fs::recursive_directory_iterator
           entry(folder, code, /*follow_symlinks=*/false),
       end;
       entry != end && !code; entry.increment(code)) {
    StringRef path = entry->path();
    if ((path.ends_with(".spv") || hasMLIRExtension(path) ||
         (withSources && isSourceName(path))) &&
        !sys::fs::is_directory(path))
      shaders.push_back(
          {path.str(), (prefix + path.substr(folder.size()).ltrim('/')).str()});
  }
  return code ? createFileError(folder, code) : Error::success();
}

Expected<std::vector<ShaderFile>>
stats::findShaders(ArrayRef<std::string> paths, bool withSources) {
  std::vector<ShaderFile> shaders;
  for (const std::string &path : paths) {
    if (path != "-" && !sys::fs::exists(path))
      return createStringError("'" + path + "' does not exist");
    // Names in different folders must stay different.
    std::string prefix =
        paths.size() > 1 ? StringRef(path).rtrim('/').str() + "/" : "";
    if (!sys::fs::is_directory(path))
      shaders.push_back({path, path});
    else if (Error error = addFolder(path, prefix, withSources, shaders))
      return error;
  }
  if (shaders.empty())
    return createStringError(
        "no .spv, .mlir or .mlirbc file below " + join(paths, " or ") +
        (withSources ? ", and no source"
                     : "; --sources also takes GLSL, HLSL and OpenCL C"));
  sort(shaders);
  shaders.erase(unique(shaders), shaders.end());
  return shaders;
}

/// A tessellation stage may leave the domain to the other, which is looked for
/// beside it: terrain.tese.spv for terrain.tesc.spv, and the reverse.
static void readDomainBeside(StringRef path, StringRef spirv,
                             TargetOptions &target) {
  spirv::Summary own = spirv::summarize(spirv);
  bool isControl =
      is_contained(own.executionModels, uint32_t(Stage::TessControl));
  if (!isControl &&
      !is_contained(own.executionModels, uint32_t(Stage::TessEval)))
    return;
  StringRef name = sys::path::filename(path);
  size_t at = name.rfind(isControl ? "tesc" : "tese");
  if (at == StringRef::npos)
    return;
  std::string other = path.str();
  other.replace(path.size() - name.size() + at, 4, isControl ? "tese" : "tesc");
  if (std::optional<std::string> bytes = expectedToOptional(readFile(other)))
    if (auto domain = spirv::summarize(*bytes).domain;
        domain != TessDomain::None)
      target.tessDomain = domain;
}

static constexpr StringLiteral timeColumn = "compile_us";

static SmallVector<Column> getNumberColumns(StringRef gpu) {
  SmallVector<Column> columns, details = {{timeColumn}};
  for (const Column &column : cantFail(findBackend(gpu)).getColumns())
    (column.isDetail ? details : columns).push_back(column);
  columns.append(details);
  return columns;
}

static std::string formatCell(const Column &column, uint64_t count) {
  if (count % column.divisor == 0)
    return utostr(count / column.divisor);
  std::string cell = formatv("{0:F3}", double(count) / column.divisor);
  cell.resize(StringRef(cell).rtrim('0').size());
  // With three decimals, "3.125" might be read back as thousands.
  return Readings(cell).isAmbiguous() ? cell + "0" : cell;
}

static std::string formatRow(StringRef name, StringRef spirv,
                             const CompiledShader &shader,
                             std::optional<uint64_t> microseconds) {
  StringMap<std::optional<uint64_t>> cells = {{timeColumn, microseconds}};
  for (const NamedCount &statistic : shader.getStatistics())
    cells[statistic.name] = statistic.value;

  std::string row;
  raw_string_ostream os(row);
  os << toPathCell(name) << "\t" << getShaderHash(spirv) << "\t"
     << getExtension(shader.getStage());
  for (const Column &column : getNumberColumns(shader.getGPU())) {
    std::optional<uint64_t> cell = cells.lookup(column.name);
    os << "\t" << (cell ? formatCell(column, *cell) : "-");
  }
  os << "\t-\n";
  return row;
}

static uint64_t getThreadNanoseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return uint64_t(now.tv_sec) * 1'000'000'000 + now.tv_nsec;
}

/// The least processor time of `runs` compiles, in microseconds.
static std::optional<uint64_t> timeCompiles(const Compiler &compiler,
                                            StringRef spirv,
                                            const ShaderOptions &shader,
                                            unsigned runs) {
  std::optional<uint64_t> least;
  for (unsigned run = 0; run < runs; ++run) {
    uint64_t start = getThreadNanoseconds();
    compiler.compile(spirv, shader);
    least = std::min(divideCeil(getThreadNanoseconds() - start, 1000),
                     least.value_or(UINT64_MAX));
  }
  return least;
}

namespace {
struct Outcome {
  /// One for each entry point that compiled.
  std::string rows;
  std::string messages;
  unsigned shaders = 0, failures = 0, unsupported = 0;
};

/// What gets a row.
struct Entry {
  /// Follows the file's name in the table. Empty for a file's only shader.
  std::string suffix;
  std::string name;
  std::optional<Stage> stage;
};
} // namespace

static Outcome makeFailure(const ShaderFile &file, std::string message) {
  return {.messages = toString(
              Diagnostic{.message = std::move(message), .file = file.path}),
          .shaders = 1,
          .failures = 1};
}

static Expected<std::string> readShader(StringRef path,
                                        const Compiler &compiler,
                                        const MeasureOptions &options) {
  if (isSourceName(path)) {
    Expected<ShaderSource> source = readShaderSource(path);
    if (!source)
      return source.takeError();
    FrontEndOptions frontEnd = options.frontEnd;
    frontEnd.cacheDirectory = compiler.getOptions().cacheDirectory;
    frontEnd.cacheMaxBytes = compiler.getOptions().cacheMaxBytes;
    return compileToSPIRV(*source, frontEnd);
  }
  Expected<std::string> bytes = readFile(path);
  if (!bytes || isSPIRV(*bytes) || !(hasMLIRExtension(path) || isMLIR(*bytes)))
    return bytes;
  return compileToSPIRV(
      {SourceLanguage::MLIR, "", std::move(*bytes), path.str()});
}

/// A module with kernels or several entry points has a row FILE:ENTRY for each,
/// or FILE:ENTRY.STAGE where stages share a name.
static std::vector<Entry> listEntries(StringRef spirv, StringRef wanted) {
  spirv::Summary summary =
      isSPIRV(spirv) ? spirv::summarize(spirv) : spirv::Summary();
  std::vector<Entry> entries;
  for (auto [name, model] :
       zip_equal(summary.entryNames, summary.executionModels)) {
    if (!wanted.empty() && name != wanted)
      continue;
    Entry &entry = entries.emplace_back(Entry{.name = name});
    bool isStage = model <= uint32_t(Stage::Compute);
    if (summary.entryNames.size() > 1 ||
        model == uint32_t(spv::ExecutionModel::Kernel))
      entry.suffix = ":" + name;
    if (isStage && count(summary.entryNames, name) > 1) {
      entry.stage = Stage(model);
      entry.suffix += "." + getExtension(Stage(model)).str();
    }
  }
  // The compiler takes MLIR as it is, and says what is wrong with the rest.
  if (entries.empty())
    entries.push_back({.name = wanted.str()});
  return entries;
}

static Outcome compileFile(const Compiler &compiler, const ShaderFile &file,
                           const MeasureOptions &options) {
  ShaderOptions shader{.name = file.path};
  Expected<std::string> spirv = readShader(file.path, compiler, options);
  if (Error error =
          spirv ? readSpecFile(file.path).moveInto(shader.specializations)
                : spirv.takeError())
    return makeFailure(file, toString(std::move(error)));
  readDomainBeside(file.path, *spirv,
                   shader.target.emplace(compiler.getOptions().target));
  if (Error error = readPipelineFiles(file.path, *shader.target))
    return makeFailure(file, toString(std::move(error)));

  Outcome outcome;
  for (const Entry &entry : listEntries(*spirv, options.frontEnd.entry)) {
    std::string name = file.name + entry.suffix;
    if (options.only && !options.only->hasShader(name) &&
        !options.only->hasShader(file.name))
      continue;
    shader.entry = entry.name;
    shader.stage = entry.stage;
    CompileResult result = compiler.compile(*spirv, shader);
    // A source file's name alone would not say which module is meant.
    for (const Diagnostic &diagnostic : result.diagnostics)
      outcome.messages += (entry.suffix.empty() && diagnostic.file == file.path
                               ? ""
                               : toOneLine(file.path + entry.suffix) + ": ") +
                          diagnostic.str() + "\n";
    ++outcome.shaders;
    outcome.failures += !result.compiled;
    outcome.unsupported += result.isUnsupported();
    if (result.compiled)
      outcome.rows +=
          formatRow(name, *spirv, *result.compiled,
                    timeCompiles(compiler, *spirv, shader, options.timedRuns));
  }
  return outcome;
}

static void showProgress(size_t done, size_t total) {
  constexpr size_t width = 40;
  errs() << formatv("[{0,-40}] {1}/{2}\r",
                    std::string(width * done / total, '='), done, total);
}

Measurement stats::measure(const Compiler &compiler,
                           ArrayRef<ShaderFile> shaders,
                           const MeasureOptions &options) {
  CrashRecoveryContext::Enable();
  DefaultThreadPool pool(hardware_concurrency(options.threads));
  std::vector<std::shared_future<Outcome>> outcomes;
  for (const ShaderFile &file : shaders)
    outcomes.push_back(pool.async([&] {
      Outcome outcome = makeFailure(file, "the compiler crashed");
      CrashRecoveryContext().RunSafely(
          [&] { outcome = compileFile(compiler, file, options); });
      return outcome;
    }));

  bool onTerminal = errs().is_displayed();
  Measurement measurement{
      "path\tsha256\tstage\t" +
      join(map_range(getNumberColumns(compiler.getOptions().target.gpu),
                     std::mem_fn(&Column::name)),
           "\t") +
      "\twith\n"};
  for (auto [index, future] : enumerate(outcomes)) {
    if (onTerminal)
      showProgress(index, shaders.size());
    const Outcome &outcome = future.get();
    errs() << (onTerminal ? "\033[K" : "") << outcome.messages;
    measurement.table += outcome.rows;
    measurement.shaders += outcome.shaders;
    measurement.failures += outcome.failures;
    measurement.unsupported += outcome.unsupported;
  }
  return measurement;
}
