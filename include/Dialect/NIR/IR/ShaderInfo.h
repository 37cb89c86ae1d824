//===- ShaderInfo.h - What is known about a shader as a whole -------------===//
//
// The module's `nir.shader` attribute, as a plain struct. To change it, copy
// it, edit the copy and call `setShaderInfo`.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_SHADERINFO_H
#define IR3_DIALECT_NIR_IR_SHADERINFO_H

#include "Dialect/NIR/IR/Enums.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

#include <array>
#include <string>
#include <vector>

namespace nir {

/// A descriptor binding that the module declares.
struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  ResourceKind kind = ResourceKind::UniformBuffer;
  /// Descriptors in the array; 0 if it is sized at run time.
  uint32_t count = 1;
  /// Bytes of a buffer block, without a run-time array at its end.
  uint32_t size = 0;
  uint32_t inputAttachmentIndex = 0;
  std::string name;
  /// The pipeline layout lets its descriptor be unwritten unless it is used.
  bool partiallyBound = false;

  bool operator==(const Binding &) const = default;
};

/// Consecutive components of an output that transform feedback captures.
struct CapturedOutput {
  Builtin builtin = Builtin::None;
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t numComponents = 0;
  uint32_t stream = 0;
  uint32_t buffer = 0;
  uint32_t offset = 0;
  uint32_t stride = 0;

  bool operator==(const CapturedOutput &) const = default;
};

struct ShaderInfo {
  Stage stage = Stage::Compute;
  /// The name of the `func.func` where execution starts.
  std::string entry = "main";
  FloatControls floatControls = FloatControls::None;
  std::vector<Binding> bindings;
  uint32_t pushConstantSize = 0;
  /// The contents of the `constant` space.
  std::vector<uint8_t> constantData;
  /// Bytes laid out so far, for each invocation and for each workgroup.
  uint32_t privateSize = 0;
  uint32_t workgroupMemorySize = 0;
  /// The subgroup size that the shader requires; 0 if it takes any.
  uint32_t subgroupSize = 0;
  /// Unless a size is required, it must see the one that the device reports.
  bool fixedSubgroupSize = false;

  // Compute.
  /// Zeros if the size is given at dispatch.
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  bool zeroWorkgroupMemory = false;
  DerivativeGroup derivativeGroup = DerivativeGroup::None;

  // The stages before the rasterizer.
  uint32_t clipDistances = 0;
  uint32_t cullDistances = 0;
  std::vector<CapturedOutput> capturedOutputs;
  /// What a geometry shader takes, or the domain of tessellation.
  Primitive inputPrimitive = Primitive::None;
  Primitive outputPrimitive = Primitive::None;
  /// The vertices of an output patch, or the most a geometry shader emits.
  uint32_t outputVertices = 0;
  uint32_t invocations = 1;
  TessSpacing spacing = TessSpacing::None;
  Winding winding = Winding::None;
  bool pointMode = false;

  // Fragment.
  bool earlyFragmentTests = false;
  bool postDepthCoverage = false;
  bool pixelCenterInteger = false;
  /// The shader runs for each sample, even if what asked for that is dead.
  bool sampleShading = false;
  DepthLayout depthLayout = DepthLayout::Any;

  bool operator==(const ShaderInfo &) const = default;

  const Binding *findBinding(uint32_t set, uint32_t binding) const;

  /// `None` unless this is a tessellation stage that declares its domain.
  ir3::TessDomain getTessDomain() const;

  /// Invocations fill subgroups in the order of their local index, unless they
  /// form quads. Then each plane is cut into tiles of this width and height,
  /// each tile into quads, and tiles, quads and their lanes all go by rows.
  std::optional<std::array<uint32_t, 2>> getLaunchTile() const;
};

llvm::hash_code hash_value(const ShaderInfo &info);

/// The info of the module that is or holds `op`; the defaults if it has none.
/// The reference lives as long as the context.
const ShaderInfo &getShaderInfo(mlir::Operation *op);
bool hasShaderInfo(mlir::Operation *op);
void setShaderInfo(mlir::ModuleOp module, const ShaderInfo &info);

/// The function named by the shader info; null if there is none.
mlir::func::FuncOp getEntryPoint(mlir::ModuleOp module);

} // namespace nir

#define GET_ATTRDEF_CLASSES
#include "Dialect/NIR/IR/ShaderInfo.h.inc"

#endif // IR3_DIALECT_NIR_IR_SHADERINFO_H
