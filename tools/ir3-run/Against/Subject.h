//===- Subject.h - The shader under test, ready for a scene -----*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_RUN_AGAINST_SUBJECT_H
#define IR3_TOOLS_IR3_RUN_AGAINST_SUBJECT_H

#include "Against.h"

#include "Compiler/Instance.h"

namespace ir3::run {

/// Runs the front end, and reflects the result with `instance`.
llvm::Expected<exec::inputs::Subject> readSubject(const Request &request,
                                                  CompilerInstance &instance);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_AGAINST_SUBJECT_H
