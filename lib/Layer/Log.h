//===- Log.h - What the layer tells the user --------------------*- C++ -*-===//
//
// Any thread may call these.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_LAYER_LOG_H
#define IR3_LIB_LAYER_LOG_H

#include "llvm/ADT/Twine.h"

namespace ir3::layer {

/// Writes one line to standard error, or to the file of IR3_LAYER_LOG.
void log(const llvm::Twine &message);

struct Figures {
  uint64_t instrs = 0, registers = 0, waves = 0;
};

/// These count a compute pipeline for the summary.
void noteReplaced(llvm::StringRef name, Figures ours, Figures turnip);
void noteKept(llvm::StringRef name, llvm::StringRef reason);

/// Does nothing if no pipeline was counted in this process.
void logSummary();

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_LOG_H
