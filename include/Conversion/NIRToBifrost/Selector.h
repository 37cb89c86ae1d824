//===- Selector.h - What a Mali selection pattern works with ----*- C++ -*-===//
//
// A scalar of up to 32 bits lies in the low bits of one register, under bits
// that mean nothing. An i1 is zero or all ones, and an i64 is a low and a high
// register. The elements of a vector are packed as they are in memory.
//
// Patterns need not fold modifiers or lanes into sources, care whether an
// operand fits its tuple, or avoid dead or repeated instructions. Later passes
// see to all three.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOBIFROST_SELECTOR_H
#define IR3_CONVERSION_NIRTOBIFROST_SELECTOR_H

#include "Conversion/NIRToBifrost/Patterns.h"
#include "Conversion/Selection/SelectorBase.h"
#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/Target/Attribute.h"

namespace nir {
class Ranges;
} // namespace nir

namespace ir3::bifrost {

/// The elements that an array of descriptors of unknown length gets in a table,
/// and in a reflected layout when another binding follows it.
inline constexpr uint32_t unsizedArrayLength = 256;

/// How many registers hold a value of a nir type.
unsigned countRegisters(mlir::Type type);

/// Bit n is set if anything reads element n of a nir value.
uint64_t getUsedElements(mlir::Value value);

/// What a nir handle names.
struct Descriptor {
  const DescriptorBinding *binding = nullptr;
  /// The register with its index in the binding, and that index if it is known.
  mlir::Value index;
  std::optional<uint32_t> element;
  /// The index may differ between lanes.
  bool nonUniform = false;
};

class Selector final : public Builder, public SelectorBase {
  using Value = mlir::Value;

public:
  Selector(mlir::OpBuilder &builder, const Target &target,
           mlir::func::FuncOp function, ShaderOp result, EntryRole role,
           const SelectionPatterns &patterns);

  const Target &target;
  const GPU &gpu;
  ShaderOp result;
  /// The entry point being built. Each has a selector of its own.
  EntryRole role;
  /// The ABI record, which all entry points share and patterns fill in.
  ProgramInfo &info;

  /// Whether the GPU has this form, and its meaning is known well enough.
  bool allows(Opcode opcode, const Modifiers &modifiers = {}) const;
  /// What is known of the integers of the nir.
  nir::Ranges &getRanges();

  //===--------------------------------------------------------------------===//
  // Values

  /// Unlike the Builder's, these are made once and usable in all of the body.
  Value imm(uint32_t bits);
  Value floatImm(float number) { return imm(llvm::bit_cast<uint32_t>(number)); }
  Value uniform(unsigned word);
  Value special(Special which, bool high = false);
  Value undef();

  /// One element of a nir vector of up to 32 bits each, as a scalar.
  Value element(Value vector, unsigned index);
  /// The same, from the registers of elements that have `bits` bits.
  Value unpack(llvm::ArrayRef<Value> registers, unsigned bits, unsigned index);
  /// The registers of a vector of these scalars.
  Values pack(llvm::ArrayRef<Value> scalars, unsigned bits);
  /// Lane `index` of a register, of 8, 16 or 32 bits, extended to 32.
  Value extend(Value packed, unsigned bits, bool isSigned, unsigned index = 0);

  //===--------------------------------------------------------------------===//
  // Arithmetic at 32 bits. That on integers folds immediates.

  Value add(Value a, Value b);
  Value add(Value a, uint32_t b) { return b ? add(a, imm(b)) : a; }
  Value subtract(Value a, Value b);
  Value multiply(Value a, Value b);
  /// Shifts left, or logically right if `amount` is negative.
  Value shift(Value a, int amount);
  Value bitAnd(Value a, Value b);
  Value bitOr(Value a, Value b);
  Value bitXor(Value a, Value b);
  Value bitNot(Value a);

  Value fadd(Operand a, Operand b, const Modifiers &modifiers = {});
  Value fmul(Operand a, Operand b, const Modifiers &modifiers = {});
  Value fma(Operand a, Operand b, Operand c, const Modifiers &modifiers = {});
  Value reciprocal(Value a);

  /// Gives zero or all ones. `opcode` is an ICMP or an FCMP.
  Value compare(Opcode opcode, Condition condition, Operand a, Operand b);
  /// `condition` is true unless it is zero.
  Value select(Value condition, Value ifTrue, Value ifFalse);

  //===--------------------------------------------------------------------===//
  // Lanes

  /// This lane's number in its subgroup.
  Value lane();
  /// `value` in lane `index` of this lane's group of `size`, which is 4 or the
  /// subgroup's. An inactive lane gives zero.
  Value readLane(Value value, Value index, unsigned size);
  /// The same for the lane whose number differs by the bits of `mask`.
  Value readLaneXor(Value value, Value mask, unsigned size);
  /// A bit for each active lane of the subgroup in which an i1 holds.
  Value ballot(Value condition);

  //===--------------------------------------------------------------------===//
  // Memory

  /// A 64-bit address plus `offset + constant`, a sum that wraps at 32 bits.
  Pair addToAddress(Pair address, Value offset, uint32_t constant = 0);
  /// One LOAD, of 1, 2, 3, 4, 6, 8, 12 or 16 bytes.
  InstOp load(Segment segment, Pair address, unsigned bytes);
  /// The old value, after an atomic on 32 bits at a global address or in `wls`.
  Value atomic(nir::AtomicKind kind, Pair address, Value value,
               Value comparator = {}, Segment segment = Segment::None);

  /// The words of `buffer` from a fixed offset: pushed if the FAU has room, and
  /// else loaded. Two words that are pushed together share a pair. Those whose
  /// bit in `used` is clear may be undefined.
  Values readWords(const ResourceRef &buffer, uint32_t offset, unsigned count,
                   uint64_t used = -1);
  /// Up to four words of `buffer`, with a LOAD.
  Values loadWords(const ResourceRef &buffer, Value offset, unsigned count);
  /// A word at one of the offsets in `driver_block`.
  Value driverWord(uint32_t offset) {
    return readWords({ResourceSpace::DriverBlock}, offset, 1)[0];
  }

  Descriptor getDescriptor(Value handle);
  /// Its index in a table of the record, which gains it if need be.
  Value tableIndex(ResourceTable &table, const Descriptor &descriptor);
  /// The words from one of the offsets in `descriptor_field`.
  Values readDescriptor(const Descriptor &descriptor, uint32_t offset,
                        unsigned count);
  Value readDescriptor(const Descriptor &descriptor, uint32_t offset) {
    return readDescriptor(descriptor, offset, 1)[0];
  }

  //===--------------------------------------------------------------------===//
  // Control flow

  /// A block with this many arguments, which is laid out when it is started.
  mlir::Block *createBlock(unsigned numArguments = 0);
  /// These end the current block. A condition is an i1's register.
  void jump(const Edge &edge) override;
  void branch(Value condition, const Edge &ifTrue, const Edge &ifFalse);

  /// Runs `body` in the lanes where `condition` holds. The result is what it
  /// returns there, and `otherwise` in the other lanes.
  mlir::ValueRange ifThen(Value condition, llvm::function_ref<Values()> body,
                          const Values &otherwise = {});
  /// Runs `body` once in each lane, at a time when all active lanes of the warp
  /// have the same `index`, a table's, and gives what it returns.
  mlir::ValueRange forEachIndex(Value index,
                                llvm::function_ref<Values(Value)> body);

  /// Selects all of `function`.
  mlir::LogicalResult run();

private:
  void appendRegisterTypes(mlir::Type type,
                           llvm::SmallVectorImpl<mlir::Type> &types) override;
  void branchOn(Boolean condition, const Edge &first,
                const Edge &second) override;
  void branchNever(mlir::Block *never, const Edge &always) override;
};

} // namespace ir3::bifrost

#endif // IR3_CONVERSION_NIRTOBIFROST_SELECTOR_H
