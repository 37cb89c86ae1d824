//===- SlotAccesses.cpp - Buffers and storage images before a6xx ----------===//
//
//   resource          load          store   atomic
//   uniform buffer    ldg
//   storage buffer    ldgb          stgb    atomic.s
//   storage image     ldgb, ldib    stib    atomic.s
//
// An access to a storage slot gives its place twice: as bytes, and as a dword
// index or coordinates. Nobody knows which the hardware uses for what, so both
// are always right. The forms are those of Mesa's ir3_a4xx.c.
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "Dialect/NIR/Analysis/Layout.h"

using namespace ir3;
using nir::Space;
namespace state = adreno::storage_state;

static constexpr const char *hasSets = "the GPU has descriptor sets";

static bool movesDwords(nir::AccessOpInterface access) {
  mlir::Type type = access.getDataType();
  return !access.getBound() && nir::getBitWidth(type) == 32 &&
         nir::getNumElements(type) <= 4;
}

//===----------------------------------------------------------------------===//
// Uniform buffers
//===----------------------------------------------------------------------===//

static Values getUniformAddress(Selector &s, Value slot) {
  unsigned words = s.gpu.is64Bit ? 2 : 1;
  // Slots are still being handed out, so there is room for all that could be.
  uint64_t slots = 1;
  for (const adreno::DescriptorBinding &binding : s.info.descriptors)
    if (nir::provides(binding.kind, nir::ResourceKind::UniformBuffer))
      slots += binding.count ? binding.count : s.gpu.maxUniformSlots;
  slots = std::min<uint64_t>(slots, s.gpu.maxUniformSlots);

  std::optional<uint32_t> known = getImmediate(slot);
  adreno::DriverBlock &table = s.info.consts.uboAddresses;
  Values address;
  for (unsigned word = 0; word < words; ++word)
    address.push_back(s.readDriverBlock(table, words * slots,
                                        words * known.value_or(0) + word));
  if (known)
    return address;

  // An operand adds at most 511 to a0.x.
  uint32_t start = table.constOffset.value_or(0), near = start % 512;
  Value index = s.add(s.shift(slot, s.gpu.is64Bit), start - near);
  Value a0 = s.toA0(s.resize(index, true));
  for (unsigned word = 0; word < words; ++word) {
    Source entry(s.constant(near + word), {.relative = true});
    address[word] =
        s.create(Opcode::Mov, fullReg, entry, {}, {}, a0)->getResult(0);
  }
  return address;
}

/// The end of the bytes that `op` may read, or 0 if that is unknown.
static uint32_t getEnd(nir::LoadOp op, Selector &s) {
  if (op.getRangeSize())
    return op.getRangeStart() + op.getRangeSize();
  if (op.getSpace() == Space::Constant)
    return s.shader.constantData.size();
  auto resource = llvm::cast<nir::ResourceOp>(op.getHandle().getDefiningOp());
  const nir::Binding *binding =
      s.shader.findBinding(resource.getSet(), resource.getBinding());
  return binding ? binding->size : 0;
}

/// Nothing bounds an `ldg`, and nir moves the loads of a constant table out of
/// their guards. So a computed offset is clamped.
static LogicalResult selectUniformLoad(nir::LoadOp op, Selector &s) {
  // Mesa's bound on the immediate, less room for the rest of a vec4.
  constexpr uint32_t offsetLimit = 512;
  bool isTable = op.getSpace() == Space::Constant;
  if (s.gpu.hasBindless)
    return s.refuse(hasSets);
  if ((!isTable && op.getSpace() != Space::Uniform) || !movesDwords(op))
    return s.refuse("it reads no dwords of a uniform buffer or table");
  Value slot = isTable ? s.imm(getConstantDataUbo(s))
                       : getSlot(s, Table::UniformBuffers, op.getHandle(),
                                 /*mayIndex=*/true);
  uint32_t bytes = nir::getByteSize(op.getType()), end = getEnd(op, s);
  SplitOffset offset = splitOffset(s, op, 0, 1);
  uint32_t last = end >= bytes ? llvm::alignDown(end - bytes, 4) : ~0U;
  if (std::optional<uint32_t> known = getImmediate(offset.index)) {
    uint32_t first = std::min(*known, last);
    offset = {s.imm(first - first % offsetLimit), int32_t(first % offsetLimit)};
  } else if (end >= bytes) {
    offset.index = s.alu(Opcode::MinU, {offset.index, s.imm(last)});
  }

  Values address =
      loadAddress(s, s.addToAddress(getUniformAddress(s, slot), offset.index));
  Values dwords;
  for (uint32_t done = 0; done < bytes; done += 4, offset.immediate += 4)
    dwords.push_back(
        s.emit(Opcode::Ldg, fullReg, 1,
               {{Role::Address, address}, {Role::Offset, offset.getOffset(s)}},
               {.fields = {.address32 = !s.gpu.is64Bit}, .reorderable = true})
            ->getResult(0));
  return s.define(op, dwords);
}

//===----------------------------------------------------------------------===//
// The two places of an access
//===----------------------------------------------------------------------===//

namespace {
struct Place {
  Value slot, bytes;
  /// The dword of a buffer, or the coordinates in an image.
  Values index;
  uint8_t dimensions;
};
} // namespace

/// A component of the state that a4xx shows for each slot.
static Value readState(Selector &s, Value slot, unsigned component) {
  return s.constant(
      4 * (s.gpu.storageTableBase + getImmediate(slot).value_or(0)) +
      component);
}

static Place locateInBuffer(Selector &s, nir::AccessOpInterface access,
                            bool mayIndex) {
  Value slot = getSlot(s, Table::Storage, access.getHandle(), mayIndex);
  Value index = splitOffset(s, access, 2, 1).index, bytes;
  if (s.gpu.storageHasAddresses && getImmediate(index)) {
    bytes = s.add(readState(s, slot, state::address), s.shift(index, 2));
  } else if (s.gpu.storageHasAddresses) {
    // Neighbouring accesses share all but the last addition.
    bytes = s.add(s.add(s.shift(s.get(access.getOffset()), access.getShift()),
                        readState(s, slot, state::address)),
                  access.getBase());
  } else {
    bytes = access.getShift() ? s.shift(index, 2)
                              : splitOffset(s, access, 0, 1).index;
  }
  return {slot, bytes, {index}, adreno::bufferDimensions};
}

/// The bytes in a texel, a row and a slice.
static std::array<Value, 3> getPitches(Selector &s, Value slot) {
  if (s.gpu.storageHasAddresses)
    return {readState(s, slot, state::texelSize),
            readState(s, slot, state::rowPitch),
            readState(s, slot, state::slicePitch)};
  if (s.hasFailed())
    return {slot, slot, slot};
  std::optional<uint32_t> &first =
      s.info.slots.storage[getImmediate(slot).value_or(0)].pitchesOffset;
  if (!first)
    first = s.info.consts.allocate(1);
  return {s.constant(*first), s.constant(*first + 1), s.constant(*first + 2)};
}

template <typename ImageOp>
static Place locateInImage(Selector &s, ImageOp op) {
  if (op.getSample())
    (void)s.unsupported("multisampled storage images");
  Value slot = getSlot(s, Table::Storage, op.getImage(), /*mayIndex=*/false);
  Values coord = getCoordinates(s, op.getCoord());
  std::array<Value, 3> pitches = getPitches(s, slot);
  // The layer of a 1D array is a slice too.
  if (op.getDim() == nir::Dim::Dim1d)
    pitches[1] = pitches[2];
  Value bytes;
  if (s.gpu.storageHasAddresses)
    bytes = readState(s, slot, state::address);
  for (unsigned axis = 0; axis < coord.size(); ++axis) {
    Value pitch = pitches[axis], position = coord[axis];
    // A slice's bytes and a buffer's texels can number 2^23 or more.
    if (axis == 2 || op.getDim() == nir::Dim::Buffer) {
      Value product = s.multiply(pitch, position);
      bytes = bytes ? s.add(bytes, product) : product;
    } else {
      bytes = bytes ? s.alu(Opcode::MadS24, {pitch, position, bytes})
                    : s.alu(Opcode::MulS24, {pitch, position});
    }
  }
  return {slot, bytes, coord, uint8_t(coord.size())};
}

static mlir::ResultRange emitAccess(Selector &s, Opcode opcode,
                                    const Place &place, InstDesc desc,
                                    ArrayRef<Value> data = {}) {
  const adreno::OpcodeInfo &info = adreno::info(opcode);
  Values address = {place.bytes};
  if (s.gpu.is64Bit)
    address.push_back(s.imm(0));
  desc.fields.address32 = !s.gpu.is64Bit;
  desc.fields.dimensions = place.dimensions;
  s.info.writesMemory |= !data.empty();
  return s
      .emit(opcode, fullReg, info.numDsts * desc.fields.count,
            {{Role::Address, address},
             {Role::Index, place.index},
             {Role::Descriptor, place.slot},
             {Role::Data, data}},
            desc)
      .getDsts();
}

template <typename AtomicOp>
static LogicalResult emitAtomic(Selector &s, AtomicOp op, const Place &place,
                                bool typed) {
  std::optional<Atomic> atomic =
      findAtomic(s, op.getKind(), op.getType(), /*allowsWide=*/false);
  if (!atomic)
    return s.refuse("the GPU has no such atomic");
  return s.define(
      op, emitAccess(s, atomic->slot, place,
                     {.fields = {.type = atomic->type, .typed = typed}},
                     getAtomicData(s, op.getValue(), op.getComparator())));
}

//===----------------------------------------------------------------------===//
// Storage buffers
//===----------------------------------------------------------------------===//

static LogicalResult selectBufferAccess(Operation *op, Selector &s) {
  auto access = llvm::cast<nir::AccessOpInterface>(op);
  if (s.gpu.hasBindless)
    return s.refuse(hasSets);
  if (access.getSpace() != Space::Storage)
    return s.refuse("it is in another space");
  if (unsigned width = nir::getBitWidth(access.getDataType()); width < 32)
    return s.unsupported(llvm::Twine(width) + "-bit storage buffer access");
  if (auto atomic = llvm::dyn_cast<nir::AtomicOp>(op);
      atomic && !access.getBound())
    return emitAtomic(s, atomic, locateInBuffer(s, access, /*mayIndex=*/false),
                      /*typed=*/false);
  if (!movesDwords(access))
    return s.refuse("it is not native");

  Place place = locateInBuffer(s, access, s.gpu.hasIndexedStorage);
  InstDesc desc;
  desc.fields.count = nir::getNumElements(access.getDataType());
  if (auto store = llvm::dyn_cast<nir::StoreOp>(op))
    return s.define(op, emitAccess(s, Opcode::Stgb, place, desc,
                                   s.getAll(store.getValue())));
  setLoadFlags(desc, access.getAccess());
  return s.define(op, emitAccess(s, Opcode::Ldgb, place, desc));
}

static LogicalResult selectBufferSize(nir::BufferSizeOp op, Selector &s) {
  auto resource = op.getBuffer().getDefiningOp<nir::ResourceOp>();
  if (s.gpu.hasBindless)
    return s.refuse(hasSets);
  if (!resource || resource.getKind() != nir::ResourceKind::StorageBuffer)
    return s.refuse("it is no storage buffer");
  Value slot = getSlot(s, Table::Storage, resource, /*mayIndex=*/false);
  // The driver describes a buffer as rows of 65536 units.
  mlir::ResultRange size =
      s.emit(Opcode::Resinfo, fullReg, 3, {{Role::Descriptor, slot}},
             {.fields = {.dimensions = 2}, .reorderable = true})
          .getDsts();
  return s.define(op, s.multiply(s.add(s.shift(size[1], 16), size[0]),
                                 s.imm(s.gpu.storageSizeUnit)));
}

//===----------------------------------------------------------------------===//
// Storage images
//===----------------------------------------------------------------------===//

static InstDesc describeTexels(mlir::Type type, nir::ImageFlags flags,
                               unsigned count) {
  return {.fields = {.count = uint16_t(count),
                     .type = getFullTexelType(type, flags),
                     .typed = true}};
}

static LogicalResult selectImageLoad(nir::ImageLoadOp op, Selector &s) {
  if (s.gpu.hasBindless)
    return s.refuse(hasSets);
  if (nir::getBitWidth(op.getType()) > 32)
    return s.unsupported("64-bit texels");
  Place place = locateInImage(s, op);
  if (!canLoadImage(s.gpu, op.getFormat()))
    return s.unsupported("a load from a writable image whose format is not "
                         "r32f, r32i or r32ui");

  unsigned count = nir::getNumElements(op.getType());
  Values texel(emitAccess(
      s, s.gpu.hasLdib ? Opcode::Ldib : Opcode::Ldgb, place,
      describeTexels(op.getType(), op.getFlags(), s.gpu.hasLdib ? count : 1)));
  Value one = nir::isFloatLike(op.getType()) ? s.floatImm(1) : s.imm(1);
  while (texel.size() < count)
    texel.push_back(texel.size() == 3 ? one : s.imm(0));
  for (Value &channel : texel)
    channel = narrowIO(s, channel, op.getType());
  return s.define(op, texel);
}

static LogicalResult selectImageStore(nir::ImageStoreOp op, Selector &s) {
  mlir::Type type = op.getValue().getType();
  if (s.gpu.hasBindless)
    return s.refuse(hasSets);
  if (nir::getBitWidth(type) > 32)
    return s.unsupported("64-bit texels");
  Values data(s.getAll(op.getValue()));
  for (Value &channel : data)
    channel = widenIO(s, channel, type,
                      nir::has(op.getFlags(), nir::ImageFlags::Signed));
  data.resize(nir::getNumChannels(op.getFormat()), s.imm(0));
  return s.define(
      op, emitAccess(s, Opcode::Stib, locateInImage(s, op),
                     describeTexels(type, op.getFlags(), data.size()), data));
}

static LogicalResult selectImageAtomic(nir::ImageAtomicOp op, Selector &s) {
  if (s.gpu.hasBindless)
    return s.refuse(hasSets);
  Place place = locateInImage(s, op);
  // The typed form counts dwords.
  if (s.gpu.hasLdib)
    place.bytes = s.alu(Opcode::ShrB, {place.bytes, s.imm(2)});
  return emitAtomic(s, op, place, s.gpu.hasLdib);
}

void ir3::populateSlotAccessPatterns(SelectionPatterns &patterns) {
  patterns.add("select-uniform-slot", selectUniformLoad);
  patterns.addFor<nir::LoadOp, nir::StoreOp, nir::AtomicOp>(
      "select-storage-slot", selectBufferAccess);
  patterns.add("select-slot-size", selectBufferSize);
  patterns.add("select-image-slot-load", selectImageLoad);
  patterns.add("select-image-slot-store", selectImageStore);
  patterns.add("select-image-slot-atomic", selectImageAtomic);
}
