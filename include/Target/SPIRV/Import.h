//===- Import.h - From a SPIR-V binary to nir -----------------------------===//

#ifndef IR3_TARGET_SPIRV_IMPORT_H
#define IR3_TARGET_SPIRV_IMPORT_H

#include "Target/SPIRV/Features.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ir3::spirv {

/// The stages, numbered as SPIR-V numbers its execution models.
enum class ExecutionModel : uint8_t {
  Vertex,
  TessellationControl,
  TessellationEvaluation,
  Geometry,
  Fragment,
  Compute,
};

/// A value for the specialization constant with a given SpecId. As in Vulkan,
/// an id that the module does not have is ignored.
struct Specialization {
  uint32_t id = 0;
  /// Read according to the constant's type: "7", "-3", "1.5" or "true". A
  /// hexadecimal number ("0x3f800000") gives the bits, whatever the type.
  std::string value;
  /// The `.spec` file that gave it, if any. There, a whole number other than 0
  /// is refused for a float, since such files often hold Vulkan's raw bits.
  std::string file;
};

struct ImportOptions {
  /// Names the module in locations that no OpLine covers.
  std::string fileName = "<spirv>";
  /// Together these must leave one entry point. With neither, and several to
  /// choose from, the one called "main" is taken.
  std::string entry;
  std::optional<ExecutionModel> stage;
  /// The last value for an id wins.
  std::vector<Specialization> specializations;
  TargetFeatures target;
  /// Gives ops their source lines and names. Without it they all share one
  /// location, which is quicker; the importer's own errors keep their lines.
  bool debugInfo = true;
};

/// Translates one entry point, and the functions that it calls, into a module
/// that verifies. On failure, emits one error through `context` and returns
/// null. `bytes` may have either byte order and any alignment.
mlir::OwningOpRef<mlir::ModuleOp>
importSPIRV(llvm::ArrayRef<uint8_t> bytes, mlir::MLIRContext *context,
            const ImportOptions &options = {});

} // namespace ir3::spirv

#endif // IR3_TARGET_SPIRV_IMPORT_H
