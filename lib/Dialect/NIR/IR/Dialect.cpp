//===- Dialect.cpp - The nir dialect and its opcodes ----------------------===//
//
// Passes ask for the opcode of nearly every op they see, so that is one probe
// of a table keyed by the address of the op's TypeID.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Canonicalization.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Support/BytecodeVersion.h"
#include "Support/Remarks.h"
#include "Syntax.h"

#include <mutex>

using namespace mlir;
using namespace nir;

#include "Dialect/NIR/IR/Dialect.cpp.inc"
#include "Dialect/NIR/IR/Enums.cpp.inc"
#include "Dialect/NIR/IR/Kernel.h"

namespace {

/// TypeIDs belong to the process, so every context shares one table.
class OpcodeTable {
public:
  void insert(TypeID id, Opcode opcode) { slots[find(id)] = {key(id), opcode}; }
  Opcode lookup(TypeID id) const { return slots[find(id)].opcode; }

private:
  static constexpr size_t size = 1024;

  static uintptr_t key(TypeID id) {
    return reinterpret_cast<uintptr_t>(id.getAsOpaquePointer());
  }

  /// The slot that holds `id`, or the free one where it belongs. The odd factor
  /// spreads neighbouring addresses apart, so that a miss ends soon.
  size_t find(TypeID id) const {
    size_t index = key(id) / 8 * 5 % size;
    while (slots[index].key != key(id) && slots[index].key)
      index = (index + 1) % size;
    return index;
  }

  struct Slot {
    uintptr_t key = 0;
    Opcode opcode = Opcode::Foreign;
  };
  Slot slots[size];
};

} // namespace

static constinit OpcodeTable opcodeTable;
static constinit std::bitset<numOpcodes> commutativeOpcodes;

Opcode nir::getOpcode(Operation *op) {
  return opcodeTable.lookup(op->getName().getTypeID());
}

bool nir::isCommutative(Opcode opcode) {
  return commutativeOpcodes[static_cast<unsigned>(opcode)];
}

void NirDialect::initialize() {
  registerTypes();
  registerShaderInfo();
  registerAluOps();
  registerNonAluOps();
  indexOpcodes();
  addInterfaces<ir3::BytecodeVersion<2>>();
}

void NirDialect::indexOpcodes() {
  auto opcodes = llvm::make_filter_range(
      llvm::map_range(llvm::seq(numOpcodes),
                      [](unsigned i) { return static_cast<Opcode>(i); }),
      [](Opcode opcode) { return opcode != Opcode::Foreign; });

  operationNames.resize(numOpcodes);
  for (Opcode opcode : opcodes)
    operationNames[static_cast<unsigned>(opcode)] =
        OperationName(("nir." + stringifyOpcode(opcode)).str(), getContext())
            .getAsOpaquePointer();

  static std::once_flag once;
  std::call_once(once, [&] {
    for (Opcode opcode : opcodes) {
      OperationName name = getOperationName(opcode);
      opcodeTable.insert(name.getTypeID(), opcode);
      commutativeOpcodes[static_cast<unsigned>(opcode)] =
          name.hasTrait<OpTrait::IsCommutative>() || opcode == Opcode::FFma ||
          opcode == Opcode::FFmaFused;
    }
  });
}

OperationName NirDialect::getOperationName(Opcode opcode) const {
  assert(opcode != Opcode::Foreign && "not an op of this dialect");
  return OperationName::getFromOpaquePointer(
      operationNames[static_cast<unsigned>(opcode)]);
}

void NirDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  auto *self = const_cast<NirDialect *>(this);
  if (auto *source = self->getRegisteredInterface<CanonicalizationInterface>())
    source->populate(patterns);
}

Operation *NirDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                           Type type, Location location) {
  std::optional<uint64_t> bits = getLiteralBits(value);
  if (!bits || cast<TypedAttr>(value).getType() != type)
    return nullptr;
  return ConstantOp::create(builder, location, type, *bits);
}

LogicalResult NirDialect::verifyOperationAttribute(Operation *op,
                                                   NamedAttribute attribute) {
  if (attribute.getName() == ir3::remarksAttrName)
    return success();
  if (attribute.getName() == kernelAttrName)
    return success(readKernelInfo(op).has_value());
  if (attribute.getName() == "nir.max_workgroups") {
    auto count = dyn_cast<IntegerAttr>(attribute.getValue());
    if (!isa<ModuleOp>(op) || !count || !count.getValue().isIntN(32))
      return op->emitError(
          "'nir.max_workgroups' must be a number of 32 bits on a module");
    return success();
  }
  if (attribute.getName() != "nir.shader")
    return op->emitOpError("has the unknown attribute ") << attribute.getName();
  if (!isa<ModuleOp>(op) || !isa<ShaderInfoAttr>(attribute.getValue()))
    return op->emitError("'nir.shader' must be a #nir.shader on a module");
  return success();
}
