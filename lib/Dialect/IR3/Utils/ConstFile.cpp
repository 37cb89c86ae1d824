//===- ConstFile.cpp - Fill the const file --------------------------------===//

#include "Dialect/IR3/Utils/ConstFile.h"

#include "Dialect/IR3/Utils/ConstWriter.h"
#include "Dialect/IR3/Utils/Turnip.h"
#include "ISA/Program.h"

#include "llvm/Support/Endian.h"

using namespace ir3;

unsigned ir3::getConstLimit(const adreno::ProgramInfo &info,
                            const Target &target) {
  return adreno::constLimit(target.gpu, info, target.options.safeConstlen);
}

bool ir3::isSpeculatable(const adreno::UboRange &range,
                         const adreno::ProgramInfo &info) {
  return !range.bindless || info.isAlwaysWritten(range.base, range.slot);
}

void ir3::extendPreamble(ShaderOp shader,
                         llvm::function_ref<void(Builder &)> emit) {
  mlir::OpBuilder builder(shader.getContext());
  if (shader.getPreamble().empty()) {
    builder.createBlock(&shader.getPreamble());
    ExitOp::create(builder, shader.getLoc());
  }
  builder.setInsertionPoint(&shader.getPreamble().back().back());
  Builder b(builder, shader.getLoc());
  emit(b);
}

void ir3::storeConsts(ShaderOp shader, uint32_t first,
                      llvm::ArrayRef<uint32_t> values) {
  constexpr uint32_t longestRun = ConstWriter::longestRun;
  extendPreamble(shader, [&](Builder &b) {
    ConstWriter writer(b);
    for (uint32_t done = 0; done < values.size(); done += longestRun) {
      llvm::SmallVector<mlir::Value, longestRun> run;
      for (uint32_t bits : values.drop_front(done).take_front(longestRun))
        run.push_back(b.mov(b.imm(bits)));
      writer.store(run, first + done);
    }
  });
}

static void storeTables(ShaderOp shader, const adreno::UboRange &range) {
  std::vector<uint8_t> data = shader.getInfo().consts.constantData;
  data.resize(llvm::alignTo(data.size(), 4));
  size_t end = std::min<size_t>(range.firstByte + range.bytes, data.size());
  llvm::SmallVector<uint32_t> values;
  for (size_t byte = range.firstByte; byte < end; byte += 4)
    values.push_back(llvm::support::endian::read32le(&data[byte]));
  storeConsts(shader, range.constOffset, values);
}

uint32_t ir3::mirrorRange(ShaderOp shader, const Target &target,
                          adreno::UboRange range) {
  constexpr uint32_t mostVec4s = 256;
  adreno::ConstLayout &consts = shader.getMutableInfo().consts;
  uint32_t vec4s = range.bytes / 16;
  range.constOffset = consts.allocate(vec4s, target.gpu.constUploadUnit);
  range.loadedByDriver = !copiesInPreamble(target);
  // Under Turnip, no buffer holds the tables for the code to load from.
  if (auto turnip = getTurnipInterface(target.options);
      turnip && !range.bindless && range.slot == consts.constantDataUbo) {
    range.loadedByDriver = true;
    if (turnip->immediates < 0)
      storeTables(shader, range);
  }
  consts.uboRanges.push_back(range);
  if (range.loadedByDriver)
    return range.constOffset;

  extendPreamble(shader, [&](Builder &b) {
    for (uint32_t done = 0; done < vec4s; done += mostVec4s) {
      mlir::Value a1 =
          b.mov(b.imm(range.constOffset + 4 * done, true), Register::a1());
      b.inst(adreno::Opcode::LdcK, {}, 0,
             {b.imm(range.firstByte / 16 + done), b.imm(range.slot), a1},
             {.count = uint16_t(std::min(vec4s - done, mostVec4s)),
              .bindless = range.bindless,
              .base = uint8_t(range.base)})
          .desc()
          .speculatable = isSpeculatable(range, shader.getInfo());
    }
  });
  return range.constOffset;
}
