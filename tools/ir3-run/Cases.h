//===- Cases.h - Run a case of OpenCL kernels -------------------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_RUN_CASES_H
#define IR3_TOOLS_IR3_RUN_CASES_H

#include "Bisect.h"
#include "Execution/Kernel/Case.h"

namespace ir3::run {

/// Makes an engine for a job, and has the judge run the kernel on it.
using Trial = llvm::function_ref<llvm::Error(const Job &, Judge)>;

/// Holds each kernel of each module to its runs, and goes on after a failure.
/// The script of `settings` is a placeholder.
llvm::Error runCase(const exec::kernel::Case &all, const Job &settings,
                    Trial trial);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_CASES_H
