//===- Outcome.h - Import words, and check what always has to hold --------===//

#ifndef IR3_UNITTESTS_SPIRV_OUTCOME_H
#define IR3_UNITTESTS_SPIRV_OUTCOME_H

#include "Target/SPIRV/Import.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"

#include <gtest/gtest.h>

namespace ir3::spirv {

using Words = std::vector<uint32_t>;

struct Outcome {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::string error;
};

/// Fails the test unless the result is a valid module or exactly one error.
inline Outcome importWords(const Words &words, mlir::MLIRContext &context) {
  Outcome outcome;
  unsigned numErrors = 0;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &error) {
    outcome.error = error.str();
    ++numErrors;
  });
  outcome.module = importSPIRV(
      {reinterpret_cast<const uint8_t *>(words.data()), words.size() * 4},
      &context);
  EXPECT_EQ(numErrors, outcome.module ? 0u : 1u);
  if (outcome.module)
    EXPECT_TRUE(mlir::succeeded(mlir::verify(*outcome.module)))
        << outcome.error;
  return outcome;
}

} // namespace ir3::spirv

#endif // IR3_UNITTESTS_SPIRV_OUTCOME_H
