//===- PairUniforms.cpp - Put uniforms that are read together in one pair -===//
//
// A tuple reads one pair of FAU words or two literals, so an instruction that
// reads anything more needs a MOV. But the driver pushes any word to any place,
// and to several, and a literal can be pushed too, from the constant data.
//
// Each two words that an instruction reads get a pair of their own, the most
// frequent first, as long as the other words still have room. Those follow in
// the order in which they are first read, since neighbouring instructions are
// the ones that may share a tuple. The idea of reordering is Mesa's.
//
// Requires: the phase `selected`.
// Cost:     a walk, and a sort of the pairs.
//
//===----------------------------------------------------------------------===//

#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/Transforms/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Endian.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_PAIRUNIFORMSPASS
#include "Dialect/Bifrost/Transforms/Passes.h.inc"

void appendPushedWord(std::vector<PushedRange> &pushed,
                      const PushedRange &word) {
  PushedRange *last = pushed.empty() ? nullptr : &pushed.back();
  if (last && last->buffer == word.buffer &&
      last->word + last->count == word.word &&
      last->offset + 4 * last->count == word.offset)
    ++last->count;
  else
    pushed.push_back(word);
}

namespace {
/// A uniform's old number, or a literal's bits with this added.
using Word = uint64_t;
constexpr Word literalFlag = uint64_t(1) << 32;

/// The uses of two words by the instructions that read both.
using Uses = std::array<llvm::SmallVector<mlir::OpOperand *, 2>, 2>;

class Pairing {
public:
  explicit Pairing(ProgramInfo &info) : info(info) {}
  /// Fails if the shader reads a word that its record does not push.
  mlir::LogicalResult run(ShaderOp shader);

private:
  void note(mlir::Operation &op);
  void placePair(std::array<Word, 2> words, const Uses &uses);
  unsigned place(Word word);

  ProgramInfo &info;
  /// What each old number stands for.
  std::array<std::optional<PushedRange>, maxPushedWords> sources;
  /// The uniforms in the order in which they are first read.
  llvm::SmallSetVector<Word, 32> order;
  llvm::MapVector<std::pair<Word, Word>, Uses> pairs;
  llvm::SmallVector<UniformOp, 32> uniforms;

  /// The first new number of each uniform, and the offset of each literal.
  llvm::SmallDenseMap<Word, unsigned, 32> homes, offsets;
  unsigned numPlaced = 0;
};
} // namespace

static std::optional<Word> getWord(mlir::Value value) {
  if (auto uniform = value.getDefiningOp<UniformOp>())
    return uniform.getWord();
  if (std::optional<uint32_t> bits = getImmediate(value))
    return *bits | literalFlag;
  return std::nullopt;
}

void Pairing::note(mlir::Operation &op) {
  if (auto uniform = llvm::dyn_cast<UniformOp>(op))
    return uniforms.push_back(uniform);
  auto inst = llvm::dyn_cast<InstOp>(op);
  auto branch = llvm::dyn_cast<BranchOp>(op);
  unsigned numSources = inst     ? inst.getNumSources()
                        : branch ? branch.getSources().size()
                                 : 0;
  // Later passes read a message's literals, and the FMA unit has its own zero.
  bool movesLiterals = inst && !inst.isMessage() && !inst.isPair();
  auto takesRoom = [&](Word word) {
    return word < literalFlag ||
           (movesLiterals &&
            (word != literalFlag || !inst.getInfo().runsOn(Unit::FMA)));
  };

  llvm::SmallVector<Word, 4> together;
  for (mlir::OpOperand &operand : op.getOpOperands()) {
    std::optional<Word> word = getWord(operand.get());
    if (word && *word < literalFlag)
      order.insert(*word);
    if (word && operand.getOperandNumber() < numSources && takesRoom(*word) &&
        !llvm::is_contained(together, *word))
      together.push_back(*word);
  }
  llvm::sort(together);
  if (together.size() < 2 || together[0] >= literalFlag)
    return;
  Uses &uses = pairs[{together[0], together[1]}];
  for (mlir::OpOperand &operand : op.getOpOperands().take_front(numSources))
    for (unsigned index : {0, 1})
      if (getWord(operand.get()) == together[index])
        uses[index].push_back(&operand);
}

unsigned Pairing::place(Word word) {
  PushedRange range = {0, 1, {ResourceSpace::ConstantData}};
  if (word < literalFlag) {
    range = sources[word].value_or(range);
    homes.try_emplace(word, numPlaced);
  } else {
    std::vector<uint8_t> &data = info.constantData;
    auto [entry, isNew] =
        offsets.try_emplace(word, llvm::alignTo(data.size(), 4));
    range.offset = entry->second;
    if (isNew) {
      data.resize(range.offset + 4);
      llvm::support::endian::write32le(&data[range.offset], word);
    }
  }
  range.word = numPlaced;
  appendPushedWord(info.pushed, range);
  return numPlaced++;
}

void Pairing::placePair(std::array<Word, 2> words, const Uses &uses) {
  unsigned extra = llvm::count_if(words, [&](Word word) {
    return word >= literalFlag || homes.contains(word);
  });
  unsigned numHomeless = order.size() - homes.size();
  if (numPlaced + numHomeless + extra > maxPushedWords ||
      (words[1] >= literalFlag &&
       info.constantData.size() + 8 > maxUniformBufferBytes))
    return;
  for (auto [word, operands] : llvm::zip_equal(words, uses)) {
    unsigned number = place(word);
    if (word < literalFlag && number == homes[word])
      continue;
    mlir::Region *region = nullptr;
    mlir::Value copy;
    for (mlir::OpOperand *operand : operands) {
      mlir::Operation *reader = operand->getOwner();
      if (std::exchange(region, reader->getParentRegion()) !=
          reader->getParentRegion()) {
        auto builder = mlir::OpBuilder::atBlockBegin(&region->front());
        copy = Builder(builder, reader->getLoc()).uniform(number);
      }
      mlir::Operation *old = operand->get().getDefiningOp();
      operand->set(copy);
      if (word >= literalFlag && old->use_empty())
        old->erase();
    }
  }
}

mlir::LogicalResult Pairing::run(ShaderOp shader) {
  for (mlir::Region *region : shader.getEntryPoints())
    for (mlir::Operation &op : region->getOps())
      note(op);
  for (const PushedRange &range : info.pushed)
    for (uint32_t index = 0;
         index < range.count && range.word + index < maxPushedWords; ++index)
      sources[range.word + index] = {0, 1, range.buffer,
                                     range.offset + 4 * index};
  for (Word word : order)
    if (word >= maxPushedWords || !sources[word])
      return shader.emitError()
             << "uniform word " << word << " is read but not pushed";

  info.pushed.clear();
  auto byFrequency = pairs.takeVector();
  llvm::sort(byFrequency, [](const auto &a, const auto &b) {
    return std::pair(b.second[0].size(), a.first) <
           std::pair(a.second[0].size(), b.first);
  });
  for (const auto &[words, uses] : byFrequency)
    placePair({words.first, words.second}, uses);
  for (Word word : order)
    if (!homes.contains(word))
      place(word);

  for (UniformOp uniform : uniforms) {
    if (uniform->use_empty())
      uniform.erase();
    else
      uniform.setWord(homes[uniform.getWord()]);
  }
  return mlir::success();
}

namespace {
struct PairUniforms
    : ShaderPass<impl::PairUniformsPassBase<PairUniforms>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    return Pairing(shader.getMutableInfo()).run(shader);
  }
};
} // namespace

} // namespace ir3::bifrost
