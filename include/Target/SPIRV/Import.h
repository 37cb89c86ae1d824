//===- Import.h - From a SPIR-V binary to nir -----------------------------===//

#ifndef IR3_TARGET_SPIRV_IMPORT_H
#define IR3_TARGET_SPIRV_IMPORT_H

#include "Shader/Options.h"
#include "Shader/Specialization.h"
#include "Shader/Stage.h"
#include "Target/SPIRV/Features.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ir3::spirv {

struct ImportOptions {
  /// Names the module in locations that no OpLine covers.
  std::string fileName = "<spirv>";
  /// Together these must leave one entry point. With neither, and several to
  /// choose from, the one called "main" is taken.
  std::string entry;
  std::optional<Stage> stage;
  /// The last value for an id wins. One that the module lacks is ignored.
  std::vector<Specialization> specializations;
  TargetFeatures target;
  /// Gives ops their source lines and names. Without it they all share one
  /// location, which is quicker; the importer's own errors keep their lines.
  bool debugInfo = true;

  /// Only what it says of kernels is read.
  TargetOptions kernel;
};

/// Translates one entry point, and the functions that it calls, into a module
/// that verifies. On failure, emits one error through `context` and returns
/// null. `bytes` may have either byte order and any alignment.
///
/// An OpenCL kernel keeps its functions, its graphs of blocks and its generic
/// pointers. docs/opencl.md names the passes that make a compute shader of it.
mlir::OwningOpRef<mlir::ModuleOp>
importSPIRV(llvm::ArrayRef<uint8_t> bytes, mlir::MLIRContext *context,
            const ImportOptions &options = {});

} // namespace ir3::spirv

#endif // IR3_TARGET_SPIRV_IMPORT_H
