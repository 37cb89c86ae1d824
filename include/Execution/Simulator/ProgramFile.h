//===- ProgramFile.h - Ready-made programs for a script ---------*- C++ -*-===//
//
// The input of `ir3-run --programs`, in one of three forms:
//
//   PROGRAM                       the only shader of every run
//   [PROGRAM...]                  the shaders of every run
//   {"programs": [PROGRAM...],    the shaders of each run, found by its line
//    "runs": [{"line": 7, "pipeline": "p", "programs": [0, 1]}]}
//
// The programs are all for an Adreno or all for a Mali, as their `gpu` says.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_SIMULATOR_PROGRAMFILE_H
#define IR3_EXECUTION_SIMULATOR_PROGRAMFILE_H

#include "ISA/Bifrost/Program.h"
#include "ISA/Program.h"

namespace ir3::exec {

class ProgramFile {
public:
  /// `name` starts each error message.
  static llvm::Expected<ProgramFile> parse(llvm::StringRef text,
                                           llvm::StringRef name);

  /// The indices of the shaders for the draw or dispatch at `line`. A script
  /// that has been edited since still finds them, if `pipeline` always runs the
  /// same ones.
  llvm::Expected<std::vector<unsigned>> select(llvm::StringRef pipeline,
                                               unsigned line) const;

  /// One of the two is empty.
  llvm::ArrayRef<adreno::Program> getPrograms() const { return programs; }
  llvm::ArrayRef<bifrost::Program> getBifrostPrograms() const {
    return bifrostPrograms;
  }

  struct Run {
    unsigned line = 0;
    std::string pipeline;
    std::vector<unsigned> programs;
  };

private:
  llvm::Error add(const llvm::json::Value &json, llvm::StringRef name);
  size_t size() const { return programs.size() + bifrostPrograms.size(); }

  std::string name;
  std::vector<adreno::Program> programs;
  std::vector<bifrost::Program> bifrostPrograms;
  /// Absent when every run uses all the programs.
  std::optional<std::vector<Run>> runs;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_SIMULATOR_PROGRAMFILE_H
