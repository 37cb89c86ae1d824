//===- PairUniforms.cpp - Put uniforms that are read together in one pair -===//
//
// A tuple reads one pair of FAU words, so an instruction that reads words of
// two pairs needs a MOV. The driver pushes any word to any place, and to
// several.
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
using Words = std::pair<unsigned, unsigned>;

class Pairing {
public:
  /// Fails if the shader reads a word that its record does not push.
  mlir::LogicalResult run(ShaderOp shader);

private:
  void note(mlir::Operation &op);
  void placePair(Words words, llvm::ArrayRef<mlir::Operation *> readers);
  unsigned place(unsigned word);

  /// By their old numbers: the words in the order in which they are first read,
  /// and the instructions that read each two.
  llvm::SmallSetVector<unsigned, 32> order;
  llvm::MapVector<Words, llvm::SmallVector<mlir::Operation *, 2>> readersOf;
  llvm::SmallVector<UniformOp, 32> uniforms;

  /// The old number of each new word, and the first new number of each old one.
  llvm::SmallVector<unsigned, 32> placed;
  std::array<std::optional<unsigned>, maxPushedWords> homes;
  unsigned numHomeless = 0;
};
} // namespace

static std::optional<unsigned> getWord(mlir::Value value) {
  auto uniform = value.getDefiningOp<UniformOp>();
  return uniform ? std::optional(uniform.getWord()) : std::nullopt;
}

void Pairing::note(mlir::Operation &op) {
  if (auto uniform = llvm::dyn_cast<UniformOp>(op))
    return uniforms.push_back(uniform);
  auto inst = llvm::dyn_cast<InstOp>(op);
  auto branch = llvm::dyn_cast<BranchOp>(op);
  unsigned numSources = inst     ? inst.getNumSources()
                        : branch ? branch.getSources().size()
                                 : 0;
  llvm::SmallSetVector<unsigned, 4> together;
  for (mlir::OpOperand &operand : op.getOpOperands()) {
    if (std::optional<unsigned> word = getWord(operand.get())) {
      order.insert(*word);
      if (operand.getOperandNumber() < numSources)
        together.insert(*word);
    }
  }
  if (together.size() >= 2)
    readersOf[std::minmax(together[0], together[1])].push_back(&op);
}

unsigned Pairing::place(unsigned word) {
  if (!homes[word]) {
    homes[word] = placed.size();
    --numHomeless;
  }
  placed.push_back(word);
  return placed.size() - 1;
}

void Pairing::placePair(Words words,
                        llvm::ArrayRef<mlir::Operation *> readers) {
  unsigned copies = bool(homes[words.first]) + bool(homes[words.second]);
  if (placed.size() + numHomeless + copies > maxPushedWords)
    return;
  for (unsigned word : {words.first, words.second}) {
    unsigned number = place(word);
    if (number == homes[word])
      continue;
    for (mlir::Operation *reader : readers) {
      mlir::OpBuilder builder(reader);
      mlir::Value copy = Builder(builder, reader->getLoc()).uniform(number);
      // The first word's copy has its new number, which may be the second's
      // old.
      for (mlir::OpOperand &operand : reader->getOpOperands())
        if (getWord(operand.get()) == word &&
            llvm::is_contained(uniforms,
                               operand.get().getDefiningOp<UniformOp>()))
          operand.set(copy);
    }
  }
}

mlir::LogicalResult Pairing::run(ShaderOp shader) {
  for (mlir::Region *region : shader.getEntryPoints())
    for (mlir::Operation &op : region->getOps())
      note(op);
  std::array<std::optional<PushedRange>, maxPushedWords> sources;
  for (const PushedRange &range : shader.getMutableInfo().pushed)
    for (uint32_t index = 0;
         index < range.count && range.word + index < maxPushedWords; ++index)
      sources[range.word + index] = {0, 1, range.buffer,
                                     range.offset + 4 * index};
  for (unsigned word : order)
    if (word >= maxPushedWords || !sources[word])
      return shader.emitError()
             << "uniform word " << word << " is read but not pushed";

  numHomeless = order.size();
  auto pairs = readersOf.takeVector();
  llvm::sort(pairs, [](const auto &a, const auto &b) {
    return std::pair(b.second.size(), a.first) <
           std::pair(a.second.size(), b.first);
  });
  for (const auto &[words, readers] : pairs)
    placePair(words, readers);
  for (unsigned word : order)
    if (!homes[word])
      place(word);

  for (UniformOp uniform : uniforms) {
    if (uniform->use_empty())
      uniform.erase();
    else
      uniform.setWord(homes[uniform.getWord()].value_or(0));
  }
  std::vector<PushedRange> &pushed = shader.getMutableInfo().pushed;
  pushed.clear();
  for (auto [number, word] : llvm::enumerate(placed)) {
    PushedRange range = sources[word].value_or(PushedRange());
    range.word = number;
    appendPushedWord(pushed, range);
  }
  return mlir::success();
}

namespace {
struct PairUniforms
    : ShaderPass<impl::PairUniformsPassBase<PairUniforms>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    return Pairing().run(shader);
  }
};
} // namespace

} // namespace ir3::bifrost
