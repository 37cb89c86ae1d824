//===- RewriteFlags.h - Count rewrites and explain them ---------*- C++ -*-===//
//
// The flags --count-rewrites and --explain-rewrite, and the watcher behind
// them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_REWRITEFLAGS_H
#define IR3_COMPILER_REWRITEFLAGS_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace ir3 {

class RewriteWatcher;

class RewriteFlags {
public:
  explicit RewriteFlags(llvm::cl::OptionCategory &category);

  /// One of the flags that was given, or null.
  const llvm::cl::Option *findGiven() const;

  /// Null unless a flag was given. Explanations are remarks.
  std::shared_ptr<RewriteWatcher> getWatcher() const;

  /// Writes the counts, and says if there was nothing to explain.
  llvm::Error finish() const;

private:
  class Tally;

  llvm::cl::opt<std::string> count, explain;
  std::shared_ptr<Tally> tally;
};

} // namespace ir3

#endif // IR3_COMPILER_REWRITEFLAGS_H
