//===- ParallelCopy.cpp - Pass block arguments as moves -------------------===//

#include "CodeGen/ParallelCopy.h"

using namespace ir3::codegen;

ParallelCopy::Move *ParallelCopy::findReader(Storage reg) {
  auto *reader = llvm::find_if(pending, [&](const Move &move) {
    return move.from && move.from->overlaps(reg);
  });
  return reader == pending.end() ? nullptr : reader;
}

/// Notes that the source of `moved` has gone to `to`, for all that read it.
void ParallelCopy::relocate(Move &moved, Storage to) {
  for (Move &move : pending)
    if (&move != &moved && move.from == moved.from) {
      steps.push_back({Step::Follow, move.operand, moved.operand});
      move.from = to;
    }
  moved.from = to;
}

/// With one width, the moves that wait are a permutation, so no source has a
/// second reader.
void ParallelCopy::swap(Move &move, Move &displaced) {
  steps.push_back({Step::Swap, move.operand, displaced.operand});
  std::swap(move.from, displaced.from);
}

/// Moves a value that is in the way to a spare register.
bool ParallelCopy::displace(GetSpares getSpares) {
  for (const Move &move : pending) {
    Move &displaced = *findReader(move.to);
    for (Storage spare : getSpares(displaced.to.width))
      if (!findReader(spare)) {
        steps.push_back({Step::Copy, displaced.operand, 0, spare});
        relocate(displaced, spare);
        return true;
      }
  }
  return false;
}

std::optional<ParallelCopy> ParallelCopy::plan(llvm::SmallVector<Move> moves,
                                               bool canSwap,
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
    if (canSwap && llvm::all_of(pending, [&](Move move) {
          return move.to.width == first.to.width;
        }))
      copy.swap(first, *copy.findReader(first.to));
    else if (!copy.displace(getSpares))
      return std::nullopt;
  }
}

void ParallelCopy::emit(mlir::Operation *edge,
                        const AllocatedMachine &machine) const {
  for (const Step &step : steps) {
    mlir::Value value = edge->getOperand(step.operand);
    mlir::Value other = edge->getOperand(step.other);
    switch (step.kind) {
    case Step::Copy:
      edge->setOperand(step.operand, machine.createCopy(value, step.to, edge));
      break;
    case Step::Follow:
      edge->setOperand(step.operand, other);
      break;
    case Step::Swap: {
      auto [moved, displaced] = machine.createSwap(value, other, edge);
      edge->setOperand(step.operand, moved);
      edge->setOperand(step.other, displaced);
    }
    }
  }
}
