//===- Access.h - Descriptors and offsets of memory accesses ----*- C++ -*-===//
//
// What the patterns for buffers, uniforms and images have in common.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOIR3_ACCESS_H
#define IR3_LIB_CONVERSION_NIRTOIR3_ACCESS_H

#include "Common.h"
#include "Dialect/IR3/Utils/ConstFile.h"

namespace ir3 {

/// One descriptor, as an instruction names it.
struct Descriptor {
  /// A register or an immediate.
  Value slot;
  bool bindless = false;
  uint8_t base = 0;
  bool nonUniform = false;

  /// A description with the fields that name the descriptor's set.
  InstDesc describe() const {
    return {.fields = {
                .bindless = bindless, .base = base, .nonUniform = nonUniform}};
  }
};

/// Where the layout puts a binding; null if it has none.
const adreno::DescriptorBinding *findBinding(const adreno::ProgramInfo &info,
                                             uint32_t set, uint32_t binding);

/// The descriptor of a nir handle that has been selected. Before a6xx, it is
/// a slot for a cat5 instruction.
Descriptor getDescriptor(Selector &s, Value handle);

/// Marks what may be done with a load that has these nir flags.
void setLoadFlags(InstDesc &desc, nir::Access access);

/// The sources of a cat5 instruction, apart from its descriptors.
struct TextureSources {
  Values address, parameters;
  Value offset;
};

/// Emits a cat5 instruction that reads `texture`, with the cheapest encoding
/// for its descriptors. `desc` has its type and its write mask.
mlir::ResultRange emitTexture(Selector &s, Opcode opcode, InstDesc desc,
                              const TextureSources &sources,
                              const Descriptor &texture,
                              const Descriptor *sampler = nullptr);

/// The three numbers that resinfo.b gives for a buffer or an image.
mlir::ResultRange emitSizeQuery(Selector &s, const Descriptor &descriptor,
                                unsigned dimensions);

/// Why a pattern for the GPUs with descriptor sets leaves an op to another.
inline constexpr const char *lacksSets = "the GPU has no descriptor sets";

/// The opcodes for one kind of atomic, by the memory that it reaches.
struct Atomic {
  nir::AtomicKind kind;
  Opcode local, global, bindless, slot;
  Type type = Type::U32;
};

/// The opcodes and type for an atomic, if the GPU has it. `allowsWide` is
/// whether its kind of memory has 64-bit exchanges.
std::optional<Atomic> findAtomic(Selector &s, nir::AtomicKind kind,
                                 mlir::Type type, bool allowsWide);

/// The new value comes before the one to compare with.
Values getAtomicData(Selector &s, Value value, Value comparator);

/// The coordinates of a texel, in full registers.
Values getCoordinates(Selector &s, Value coord);
/// The 32-bit type for texels of a nir type.
Type getFullTexelType(mlir::Type type, nir::ImageFlags flags);
/// Whether a cat6 instruction can load texels of `format`.
inline bool canLoadImage(const adreno::GPU &gpu, nir::ImageFormat format) {
  using enum nir::ImageFormat;
  return gpu.hasLdib || (gpu.maxStorageSlots &&
                         llvm::is_contained({R32f, R32i, R32ui}, format));
}

/// Emits an atomic.b for `op`, a `nir.atomic` or `nir.image_atomic`.
LogicalResult emitBindlessAtomic(Selector &s, Operation *op,
                                 nir::AtomicKind kind, Value value,
                                 Value comparator, ArrayRef<Value> address,
                                 const Descriptor &descriptor, bool typed);

/// An offset as a register plus a number.
struct SplitOffset {
  Value index;
  int32_t immediate = 0;

  /// The source for `Role::Offset`, which is absent if it is zero.
  Value getOffset(Selector &s) const {
    return immediate ? s.imm(immediate) : Value();
  }
};

/// The offset of `access` plus `extra` bytes, in units of 2^`unit` bytes. The
/// immediate is in [0, `limit`), where `limit` is a power of two.
SplitOffset splitOffset(Selector &s, nir::AccessOpInterface access,
                        unsigned unit, uint32_t limit, int32_t extra = 0);

/// The 64-bit address that a global access reaches.
Values getGlobalAddress(Selector &s, nir::AccessOpInterface access);

/// Emits an ldg, or with `data` an stg, at `address` plus the offset of
/// `access`.
InstOp emitGlobalAccess(Selector &s, nir::AccessOpInterface access,
                        ArrayRef<Value> address, InstDesc desc,
                        ArrayRef<Value> data = {});

/// Reads the dwords of `load` from the const file, where byte 0 of its buffer
/// would be at dword `origin`.
LogicalResult selectFromConsts(nir::LoadOp load, Selector &s, int32_t origin);

/// The bindful uniform buffer that holds the shader's constant tables.
uint32_t getConstantDataUbo(Selector &s);

} // namespace ir3

#endif // IR3_LIB_CONVERSION_NIRTOIR3_ACCESS_H
