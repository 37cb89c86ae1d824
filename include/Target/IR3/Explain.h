//===- Explain.h - Compile, and keep what a report needs --------*- C++ -*-===//

#ifndef IR3_TARGET_IR3_EXPLAIN_H
#define IR3_TARGET_IR3_EXPLAIN_H

#include "Compiler/Instance.h"
#include "Target/Report/Report.h"

namespace ir3 {

/// Finishes `module`, to the same program as `CompilerInstance::finish`, and
/// collects its source lines, its optimized nir and the passes' remarks. For
/// lines, the module must have been imported with debug information.
std::optional<report::Report> explain(CompilerInstance &instance,
                                      mlir::ModuleOp module);

} // namespace ir3

#endif // IR3_TARGET_IR3_EXPLAIN_H
