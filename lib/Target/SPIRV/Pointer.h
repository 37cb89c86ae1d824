//===- Pointer.h - Pointers, as the importer follows them -----------------===//
//
// Calls are inlined, so nearly every pointer is a known path into a known
// variable. An access chain only extends the path. Ops are made when it is
// loaded or stored, and depend on what kind of place it leads to.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_POINTER_H
#define IR3_LIB_TARGET_SPIRV_POINTER_H

#include "BodyBuilder.h"
#include "Types.h"

namespace ir3::spirv {

class Importer;
class Local;

/// A variable of the module, as opposed to one of a function.
struct Variable {
  Id id;
  const ValueType *type;
  StorageClass storage;
  /// Holds a private variable, or an output until it is sent on.
  Local *local = nullptr;
  bool isUsed = false;
  /// The entry point lists it, which counts as a use even if no code follows.
  bool isInInterface = false;
  /// For workgroup memory: its `nir.global` number, once it is used.
  uint32_t number = 0;

  // For a resource.
  uint32_t set = 0;
  uint32_t binding = 0;
  nir::ResourceKind kind = nir::ResourceKind::UniformBuffer;
};

/// What the decorations along a path say of an input or an output.
struct InterfaceTraits {
  std::optional<spv::BuiltIn> builtIn;
  nir::IOFlags flags = nir::IOFlags::None;
  nir::Interpolation interpolation = nir::Interpolation::Smooth;
  nir::Sampling sampling = nir::Sampling::Center;
  uint32_t stream = 0;
};

/// A computed index on a path, linked to the one before it.
struct Step {
  const Step *previous;
  Value index;
  uint32_t stride;
  /// The length of what is indexed, or 0 if that is unknown.
  uint32_t count;
  bool isSigned;
};

struct Pointer {
  enum Root : uint8_t {
    /// `local`.
    InLocal,
    /// `variable`, which is workgroup memory or the push constants.
    InGlobal,
    /// `variable`, which is a buffer, an image or a sampler.
    InResource,
    /// `variable`, which is an input or an output. Offsets count components,
    /// four to a location.
    InInterface,
    /// `base`, which is a nir pointer or an i64 address.
    Computed,
    /// What the OpImageTexelPointer `texel` names.
    Texel,
  };

  Root root;
  const ValueType *type;
  nir::Space space = nir::Space::Function;
  Local *local = nullptr;
  Variable *variable = nullptr;
  Value base;
  Instruction texel;

  /// The outermost arrays of some variables choose a descriptor or a vertex.
  /// These are how many are yet to be indexed, and the choice so far.
  uint32_t numOuterArrays = 0;
  Value outerIndex;
  bool isNonUniform = false;

  uint64_t offset = 0;
  const Step *steps = nullptr;
  /// Among the scalars of a local, if there are no steps.
  uint32_t firstScalar = 0;

  bool hasExplicitLayout = false;
  bool isRowMajor = false;
  uint32_t matrixStride = 0;
  /// Between the elements of a row-major matrix's column; otherwise 0.
  uint32_t componentStride = 0;
  nir::Access access = nir::Access::None;
  InterfaceTraits traits;

  /// Moves to a member or an element.
  void descend(Importer &in, int64_t index);
  void descend(Importer &in, Value index);
  /// Moves by whole objects, as OpPtrAccessChain does.
  void advance(Importer &in, Value index, uint32_t stride);
  /// Takes on the decorations of the variable or member just reached.
  void decorate(const Decorations &decorations);

  /// Calls `visit` for each run of adjacent scalars or handles, in order.
  void forEachLeaf(Importer &in,
                   llvm::function_ref<void(const Pointer &)> visit) const;

  /// The nir pointer that the path starts from.
  Value emitRoot(Importer &in) const;
  /// `start` plus the computed indices, but not `offset`.
  Value emitSteps(Importer &in, Value start) const;
  /// The pointer as a `!nir.ptr`.
  Value emit(Importer &in) const;

private:
  uint32_t getStride() const;
  void enterElement();
  void enterMember(uint32_t index);
  void addStep(Importer &in, Value index, uint32_t stride, uint32_t count,
               bool isSigned);
};

nir::Space getSpace(StorageClass storage);
/// The flags that `decorations` add to an access.
nir::Access getAccess(const Decorations &decorations);
Value emitOffset(BodyBuilder &b, Value pointer, uint64_t offset);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_POINTER_H
