//===- Folder.cpp - Check every shader below a folder ---------------------===//
//
// Each runs in a process of its own, so a driver that crashes or hangs costs
// only that shader's line.
//
//===----------------------------------------------------------------------===//

#include "Against.h"

#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

static constexpr StringLiteral kindNames[] = {
    "agrees", "DIFFERS", "not compared", "refused", "FAILED"};
static constexpr uint64_t Outcome::*counts[] = {
    &Outcome::inputs, &Outcome::reached,   &Outcome::ops,
    &Outcome::agreed, &Outcome::undefined, &Outcome::unstable};
static constexpr unsigned secondsForOne = 600;

/// A cell must neither break the row nor start a spreadsheet's formula.
static std::string toCell(StringRef text, StringRef guard) {
  std::string cell = toOneLine(text);
  llvm::replace(cell, '\t', ' ');
  return StringRef(cell).find_first_of("=+-@\"' ") == 0 ? guard.str() + cell
                                                        : cell;
}

std::string run::toRow(const Outcome &outcome) {
  std::string row = kindNames[outcome.kind].str();
  for (auto count : counts)
    row += "\t" + utostr(outcome.*count);
  return row + "\t" + toCell(outcome.message, "in ");
}

std::optional<Outcome> run::fromRow(StringRef row) {
  SmallVector<StringRef> cells;
  row.rtrim('\n').split(cells, '\t');
  const StringLiteral *kind = find(kindNames, cells.front());
  if (cells.size() != std::size(counts) + 2 || kind == std::end(kindNames))
    return std::nullopt;
  Outcome outcome{Outcome::Kind(kind - kindNames), cells.back().str()};
  for (auto [count, cell] : zip_first(counts, drop_begin(cells)))
    if (cell.getAsInteger(10, outcome.*count))
      return std::nullopt;
  return outcome;
}

static Expected<std::vector<std::string>> findShaders(StringRef folder) {
  std::vector<std::string> paths;
  std::error_code code;
  for (sys::fs::recursive_directory_iterator
           entry(folder, code, /*follow_symlinks=*/false),
       end;
       entry != end && !code; entry.increment(code)) {
    StringRef extension = sys::path::extension(entry->path()).substr(1);
    if ((is_contained<StringRef>({"spv", "spvasm", "mlir", "mlirbc"},
                                 extension) ||
         !errorToBool(parseStage(extension).takeError())) &&
        !sys::fs::is_directory(entry->path()))
      paths.push_back(entry->path());
  }
  if (code)
    return createFileError(folder, code);
  if (paths.empty())
    return createStringError("no shader below " + folder);
  sort(paths);
  return paths;
}

static Outcome checkApart(SmallVector<StringRef> command, StringRef path,
                          StringRef failurePath) {
  SmallString<128> rowPath;
  if (std::error_code code =
          sys::fs::createTemporaryFile("ir3-run", "tsv", rowPath))
    return {Outcome::Failed, code.message()};
  FileRemover remover(rowPath);
  std::string failureFlag = ("-o=" + failurePath).str();
  if (!failurePath.empty())
    command.push_back(failureFlag);
  command.append({"--as-row", "--", path});
  std::string problem;
  int status =
      sys::ExecuteAndWait(command.front(), command, std::nullopt,
                          {StringRef(), StringRef(rowPath), StringRef()},
                          secondsForOne, 0, &problem);
  std::optional<std::string> row = expectedToOptional(readFile(rowPath));
  if (std::optional<Outcome> outcome = fromRow(row.value_or("")))
    return *outcome;
  return {Outcome::Failed,
          status < 0 ? problem : "exit status " + itostr(status)};
}

static void summarize(ArrayRef<Outcome> outcomes) {
  std::array<size_t, std::size(kindNames)> kinds = {};
  uint64_t reached = 0, ops = 0, weak = 0;
  double shares = 0;
  for (const Outcome &outcome : outcomes) {
    ++kinds[outcome.kind];
    if (outcome.kind != Outcome::Agrees)
      continue;
    reached += outcome.reached;
    ops += outcome.ops;
    weak += isWeak(outcome);
    shares += double(outcome.reached) / double(outcome.ops);
  }
  errs() << formatv(
      "{0} agree, {1} differ, {2} not compared, {3} refused, {4} failed\n",
      kinds[0], kinds[1], kinds[2], kinds[3], kinds[4]);
  if (ops)
    errs() << formatv("Of the ops of those that agree, {0:P1} were reached; "
                      "{1:P1} of a shader on average\n",
                      double(reached) / double(ops),
                      shares / double(kinds[Outcome::Agrees]));
  if (weak)
    errs() << weak
           << " agree only weakly: under half of their ops were reached, or "
              "under a fifth of their results compared\n";
}

Expected<Outcome::Kind> run::checkFolder(StringRef folder,
                                         ArrayRef<StringRef> arguments,
                                         StringRef failureFolder,
                                         unsigned threads) {
  Expected<std::vector<std::string>> paths = findShaders(folder);
  if (!paths)
    return paths.takeError();
  if (!failureFolder.empty())
    if (std::error_code code = sys::fs::create_directories(failureFolder))
      return createFileError(failureFolder, code);
  auto getName = [&](StringRef path) {
    return path.substr(folder.size()).ltrim('/');
  };

  DefaultThreadPool pool(hardware_concurrency(threads));
  std::vector<std::shared_future<Outcome>> futures;
  for (StringRef path : *paths) {
    // Escaping keeps the names of different paths apart.
    std::string failurePath;
    if (!failureFolder.empty()) {
      failurePath = failureFolder.str() + "/";
      for (char c : getName(path))
        failurePath += c == '/' ? "%2F" : c == '%' ? "%25" : std::string(1, c);
      failurePath += ".amber";
    }
    futures.push_back(pool.async(
        [=] { return checkApart(to_vector(arguments), path, failurePath); }));
  }

  bool onTerminal = errs().is_displayed();
  outs() << "path\toutcome\tinputs\treached\tops\tagreed\tundefined\tunstable\t"
            "note\n";
  std::vector<Outcome> outcomes;
  for (auto [path, future] : zip_equal(*paths, futures)) {
    outs().flush();
    if (onTerminal)
      errs() << formatv("{0}/{1}\r", outcomes.size(), paths->size());
    outcomes.push_back(future.get());
    errs() << (onTerminal ? "\033[K" : "");
    outs() << toCell(getName(path), "./") << "\t" << toRow(outcomes.back())
           << "\n";
  }
  outs().flush();
  summarize(outcomes);
  for (Outcome::Kind kind :
       {Outcome::Differs, Outcome::Failed, Outcome::Agrees})
    if (any_of(outcomes,
               [&](const Outcome &outcome) { return outcome.kind == kind; }))
      return kind;
  return Outcome::NotCompared;
}
