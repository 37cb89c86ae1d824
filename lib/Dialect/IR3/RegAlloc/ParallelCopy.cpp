//===- ParallelCopy.cpp - Pass block arguments as moves -------------------===//

#include "ParallelCopy.h"

using namespace ir3;

static bool overlap(Register a, Register b) {
  return a.firstUnit() < b.firstUnit() + b.width() &&
         b.firstUnit() < a.firstUnit() + a.width();
}

ParallelCopy::Move *ParallelCopy::findReader(Register reg) {
  auto *reader = llvm::find_if(pending, [&](const Move &move) {
    return move.from && overlap(*move.from, reg);
  });
  return reader == pending.end() ? nullptr : reader;
}

/// Notes that the source of `moved` has gone to `to`, for all that read it.
void ParallelCopy::relocate(Move &moved, Register to) {
  for (Move &move : pending)
    if (&move != &moved && move.from == moved.from) {
      steps.push_back({Step::Follow, move.operand, moved.operand});
      move.from = to;
    }
  moved.from = to;
}

/// With one size, the moves that wait are a permutation, so no source has a
/// second reader.
void ParallelCopy::swap(Move &move, Move &displaced) {
  steps.push_back({Step::Swap, move.operand, displaced.operand});
  std::swap(move.from, displaced.from);
}

/// Moves a value that is in the way to a spare register.
bool ParallelCopy::displace(GetSpares getSpares) {
  for (const Move &move : pending) {
    Move &displaced = *findReader(move.to);
    for (Register spare : getSpares(displaced.to.half))
      if (!findReader(spare)) {
        steps.push_back({Step::Copy, displaced.operand, 0, spare});
        relocate(displaced, spare);
        return true;
      }
  }
  return false;
}

std::optional<ParallelCopy> ParallelCopy::plan(llvm::SmallVector<Move> moves,
                                               GetSpares getSpares) {
  ParallelCopy copy;
  auto &pending = copy.pending = std::move(moves);
  while (true) {
    llvm::erase_if(pending, [](Move move) { return move.from == move.to; });
    if (pending.empty())
      return copy;

    auto *free = llvm::find_if(
        pending, [&](Move move) { return !copy.findReader(move.to); });
    if (free != pending.end()) {
      copy.steps.push_back({Step::Copy, free->operand, 0, free->to});
      free->from = free->to;
      continue;
    }

    // Every destination is still to be read, so there is a cycle.
    Move &first = pending.front();
    if (first.to.isGeneral() && llvm::all_of(pending, [&](Move move) {
          return move.to.half == first.to.half;
        }))
      copy.swap(first, *copy.findReader(first.to));
    else if (!copy.displace(getSpares))
      return std::nullopt;
  }
}

void ParallelCopy::emit(GotoOp edge, Builder &b) const {
  for (const Step &step : steps) {
    mlir::Value value = edge->getOperand(step.operand);
    mlir::Value other = edge->getOperand(step.other);
    switch (step.kind) {
    case Step::Copy:
      edge->setOperand(step.operand, b.mov(value, step.to));
      break;
    case Step::Follow:
      edge->setOperand(step.operand, other);
      break;
    case Step::Swap: {
      InstDesc desc;
      desc.fields.srcType = desc.fields.type =
          getRegister(value).half ? adreno::Type::U16 : adreno::Type::U32;
      InstOp swap = b.create(adreno::Opcode::Swz,
                             {getRegister(other), getRegister(value)},
                             {value, other}, desc);
      edge->setOperand(step.operand, swap->getResult(0));
      edge->setOperand(step.other, swap->getResult(1));
    }
    }
  }
}
