//===- Printf.cpp - A kernel's printf -------------------------------------===//
//
// A call reserves room in the driver's buffer and copies its arguments there.
// The host does the formatting. docs/opencl.md gives the layout.
//
//===----------------------------------------------------------------------===//

#include "Unit.h"

using namespace ir3::spirv;

constexpr uint32_t wordBytes = 4;
/// The bytes of entries so far, and the most that fit.
constexpr uint32_t headerBytes = 2 * wordBytes;

void ir3::spirv::importPrintf(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  // The first word is the entry's length.
  Scalars words(1);
  for (Id id : inst.from(5)) {
    Scalars value = in.getTypeOf(id).kind == ValueType::Pointer
                        ? Scalars{unit.toAddress(unit.getPlace(id).pointer)}
                        : in.get(id, Numbers);
    uint32_t size = nir::getByteSize(value[0].getType());
    words.push_back(b.i32(size | value.size() << 8));
    for (Value x : value) {
      words.push_back(b.zext(b.asInt(x), 32));
      if (size > wordBytes)
        words.push_back(b.unpackHigh(b.asInt(x)));
    }
  }
  uint32_t length = words.size() * wordBytes;
  words[0] = b.i32(length);

  Place buffer{
      nir::BufferAtOp::create(
          b, b.getPointerType(nir::Space::Global),
          unit.program.loadHidden(unit, KernelArgument::Kind::PrintfBuffer,
                                  b.getI64Type())),
      wordBytes};
  Value capacity = unit.load(unit.advance(buffer, wordBytes), in.i32, 1)[0];
  Value start = emitAtomic(unit, buffer, nir::AtomicKind::Add, words[0]);
  Value fits = b.uge(capacity, b.uaddSat(start, length));
  b.ifThen(fits, [&] {
    Place entry{unit.step(buffer.pointer, start, 1), wordBytes};
    unit.store(unit.advance(entry, headerBytes), words);
  });
  in.define(inst, b.select(fits, 0, -1));
}
