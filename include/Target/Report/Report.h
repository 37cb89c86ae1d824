//===- Report.h - Explain a program to its author ---------------*- C++ -*-===//

#ifndef IR3_TARGET_REPORT_REPORT_H
#define IR3_TARGET_REPORT_REPORT_H

#include "Target/Report/Analysis.h"

#include <map>

namespace ir3::report {

struct SourceLine {
  std::string file;
  /// Counted from 1; 0 if unknown.
  unsigned line = 0;

  auto operator<=>(const SourceLine &) const = default;
};

struct Remark {
  SourceLine where;
  std::string message;

  auto operator<=>(const Remark &) const = default;
};

/// The lines of each file, by its name.
using Sources = std::map<std::string, std::vector<std::string>>;

/// The source text that a SPIR-V module carries. No file is opened.
Sources getEmbeddedSources(llvm::StringRef spirv);

/// A program with what is known of its making. All but the first four members
/// may be empty.
struct Report {
  std::string name;
  adreno::Program program;
  adreno::GPU gpu;
  Analysis analysis;

  /// For each word.
  std::vector<SourceLine> origins;
  std::vector<uint64_t> timesExecuted;

  Sources sources;
  std::vector<Remark> remarks;
  /// The lines of the optimized nir, each with its origin.
  std::vector<std::pair<std::string, SourceLine>> nir;

  SourceLine getOrigin(unsigned instruction) const;
  /// Empty if it is not known.
  llvm::StringRef getText(const SourceLine &where) const;
};

std::string printText(const Report &report);
/// The assembly, with a comment wherever its source line changes.
std::string printWithSource(const Report &report);
/// One page that needs nothing else.
std::string printHTML(const Report &report);
llvm::json::Value toJSON(const Report &report);

} // namespace ir3::report

#endif // IR3_TARGET_REPORT_REPORT_H
