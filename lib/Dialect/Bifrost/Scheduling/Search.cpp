//===- Search.cpp - Find tuples and clauses for a block -------------------===//
//
// A beam search, from the top down. Each round adds one tuple, in every way
// that the rules allow, to each of a few partial schedules, and keeps the best
// few. Going down, the tuple before is known, so a source that comes through a
// passthrough is known to need no port. That is what lets two instructions with
// five sources between them share three ports.
//
// A schedule is judged by what it has cost, plus a guess at the rest: the
// tuples that the busier unit, the FAU or the longest chain still needs. So an
// instruction that either unit can run goes where it takes no slot from one
// that has no choice.
//
// The numbers in parentheses are those of the rules in docs/bifrost-dialect.md.
//
// Cost: for each tuple, the width times the square of the candidates.
//
//===----------------------------------------------------------------------===//

#include "Search.h"

using namespace mlir;

namespace ir3::bifrost {

/// What is minimized.
namespace price {
/// A tuple that holds more than a message.
constexpr int arithmetic = 64;
constexpr int quadword = 32;
constexpr int clause = 8;
/// Their average part of a quadword, until the clause's size is known.
constexpr int tuple = quadword * 3 / 4, literal = quadword / 4;
} // namespace price

/// What steers the search, in the same units. The numbers are those that gave
/// the fewest tuples and quadwords on the corpora.
namespace guess {
/// For each half tuple that the rest needs at least.
constexpr int bound = 30;
/// For each item that is left.
constexpr int instruction = 32, message = 32;
/// For each two ranks by which an item goes out of turn.
constexpr int outOfTurn = 1, outOfPlan = 2;
/// For each source that needs no port, and for a unit that was wished.
constexpr int passthrough = 1, wish = 4;
/// For an instruction that has one unit to choose from.
constexpr int rigid = 8;
/// For each of the first tuples by which an item's chain is not the longest.
constexpr int slack = 2, maxSlack = 16;
/// For two results that need registers, which leave the next tuple two ports.
constexpr int twoWrites = 4;
/// For each half of the FAU value that an instruction takes.
constexpr int fau = 5;
} // namespace guess

static constexpr unsigned fma = unsigned(Unit::FMA), add = unsigned(Unit::ADD);
static constexpr unsigned readPorts = 3, allPorts = 4;
/// Tuples plus embedded constants.
static constexpr unsigned clauseCapacity = 13, maxConstants = 6;

static constexpr uint64_t bit(unsigned offset) { return uint64_t(1) << offset; }

namespace {

/// The clause that a schedule ends in.
struct OpenClause {
  uint32_t message = none;
  uint8_t numTuples = 0;
  /// Halves of embedded constants, were no two the same.
  uint8_t numLiterals = 0;
  std::optional<Flush> flush;
  /// It has an instruction that must be last.
  bool isOver = false;
};

/// A partial schedule. Bit i of a set is the item of rank `front + i`.
struct State {
  uint32_t front = 0;
  uint64_t done = 0, ready = 0;
  /// The items that went out of turn and took, or freed, registers.
  uint64_t grown = 0, shrunk = 0;
  /// Its last tuple, among all that the search has recorded.
  uint32_t record = none;
  /// The values in `t0` and `t1`.
  std::array<uint32_t, 2> previous = {none, none};
  /// The last tuple relays a value, so the front must be next, and alone.
  bool isRelaying = false;
  /// The ports of the last tuple's results that are needed in any case.
  uint8_t fixedWrites = 0;
  OpenClause clause;
  Work work;
  /// The price so far, and the part of it that is a guess at the open clause.
  int64_t cost = 0;
  int32_t openCost = 0;
  /// The guesses for the items placed.
  int64_t bias = 0;
  uint64_t hash = 0;
};

struct Record {
  Step step;
  uint32_t parent;
  FAUUse fau;
};

/// A tuple that could follow a state.
struct Move {
  int64_t score;
  /// Equal for moves that lead to like states.
  uint64_t key;
  const State *from;
  Step step;
  FAUUse fau;
  int32_t bias;
};

/// An item that may be in the next tuple.
struct Candidate {
  const Item *item = nullptr;
  uint8_t offset = 0;
  /// The values that it reads by ports.
  uint8_t numPorts = 0;
  std::array<uint32_t, maxSources> ports;
  /// As from getGrowth, unless there is ample room.
  int8_t growth = 0;
  /// In each unit, or `absent`.
  std::array<int32_t, 2> bias;
  static constexpr int32_t absent = 1 << 28;
};

class Search {
public:
  Search(const Problem &problem, const Effort &effort)
      : problem(problem), items(problem.items), effort(effort) {}

  std::vector<Step> run();

private:
  // Sets of items.
  uint64_t getReaders(uint32_t value, uint32_t front) const;
  uint64_t getWriteCause(uint32_t value, uint32_t front) const;
  bool isReady(uint32_t front, uint64_t done, unsigned offset) const;
  uint64_t findReleased(uint32_t front, uint64_t done, unsigned offset) const;
  void advance(State &state) const;

  // Clauses.
  void collectFAU(const State &state, SmallVectorImpl<FAUUse> &tuples) const;
  bool hasRoom(const FAUUse &fau, unsigned more) const;
  int getClosingCost(const State &state) const;
  unsigned countWrites(const State &state) const;

  // One round.
  void expand(const State &state);
  int getGrowth(uint32_t front, uint64_t done, unsigned offset) const;
  void measureRoom();
  void begin(bool closes);
  uint64_t addMoves(uint64_t wanted);
  bool isBlocked(const Item &item) const;
  bool examine(unsigned offset, uint64_t done, uint32_t stage,
               Candidate &candidate) const;
  bool fitsRegisters(const Candidate *first, const Candidate *second) const;
  void consider(const Candidate *first, const Candidate *second);
  void addFiller();
  void offer(const Move &move);
  void updateLimit();
  State apply(const Move &move);

  const Problem &problem;
  ArrayRef<Item> items;
  const Effort &effort;
  std::vector<Record> records;
  /// The best of this round, in order.
  SmallVector<Move, 8> moves;

  // The state that is being expanded, as the next tuple finds it.
  const State *from = nullptr;
  bool startsClause = false, hasMove = false;
  OpenClause clause;
  std::array<uint32_t, 2> previous;
  /// The readers that must all be in this tuple to spare a write of `previous`.
  std::array<uint64_t, 2> writeCauses;
  int64_t baseScore = 0;
  /// A tuple of arithmetic with this bias, or more, cannot be among the best.
  int64_t biasLimit = 0;
  /// The longest chain that is left, and the ready items that start one.
  uint32_t height = 0;
  uint64_t critical = 0;
  /// The registers to spare for an item that moves up from each offset.
  std::array<int8_t, 64> room;
  bool hasAmpleRoom = true;
};

} // namespace

//===----------------------------------------------------------------------===//
// Sets of items

static constexpr uint64_t beyond = ~uint64_t(0);

/// The readers of a value from `front` on, or `beyond` if not all are in sight.
uint64_t Search::getReaders(uint32_t value, uint32_t front) const {
  const Readers &readers = problem.values[value];
  if (readers.isLiveOut || readers.last >= front + 63)
    return beyond;
  return readers.last < front ? 0 : readers.mask >> (63 - readers.last + front);
}

/// The items for whose sake a result must go to its register.
uint64_t Search::getWriteCause(uint32_t value, uint32_t front) const {
  if (value == none)
    return 0;
  return problem.values[value].isStaged ? beyond : getReaders(value, front);
}

bool Search::isReady(uint32_t front, uint64_t done, unsigned offset) const {
  return !offset ||
         !(items[front + offset].predecessors >> (64 - offset) & ~done);
}

/// The successors of the item at `offset` that are ready once `done` is placed.
uint64_t Search::findReleased(uint32_t front, uint64_t done,
                              unsigned offset) const {
  uint64_t released = 0;
  for (uint64_t rest = items[front + offset].successors << offset; rest;
       rest &= rest - 1)
    if (unsigned next = llvm::countr_zero(rest); isReady(front, done, next))
      released |= bit(next);
  return released;
}

/// Moves the front past what is placed, and past fences, which take no slot.
void Search::advance(State &state) const {
  while (state.front < items.size() &&
         ((state.done & 1) || items[state.front].isFence)) {
    if (!(state.done & 1))
      state.ready |= findReleased(state.front, state.done | 1, 0);
    for (uint64_t *set :
         {&state.done, &state.ready, &state.grown, &state.shrunk})
      *set >>= 1;
    if (++state.front + 63 < items.size() &&
        isReady(state.front, state.done, 63))
      state.ready |= bit(63);
  }
  state.ready &= ~state.done;
}

//===----------------------------------------------------------------------===//
// Clauses

static unsigned countLiterals(const FAUUse &fau) {
  if (!fau.needsConstant())
    return 0;
  return fau.target.kind != Source::Ignored ? 2 : fau.numLiterals;
}

void Search::collectFAU(const State &state,
                        SmallVectorImpl<FAUUse> &tuples) const {
  uint32_t at = state.record;
  for (unsigned i = 0; i < state.clause.numTuples; ++i, at = records[at].parent)
    tuples.push_back(records[at].fau);
}

/// Whether the clause can take a tuple with this FAU value, and `more` without
/// constants after it.
bool Search::hasRoom(const FAUUse &fau, unsigned more) const {
  unsigned numTuples = clause.numTuples + 1 + more;
  unsigned constants = (clause.numLiterals + countLiterals(fau) + 1) / 2;
  if (numTuples > maxTuples)
    return false;
  if (constants < maxConstants && numTuples + constants < clauseCapacity)
    return true;
  SmallVector<FAUUse, maxTuples> tuples(more);
  tuples.push_back(fau);
  collectFAU(*from, tuples);
  return countQuadwords(tuples).has_value();
}

/// What the open clause costs beyond the guess.
int Search::getClosingCost(const State &state) const {
  // Without constants, and whether one comes free.
  static constexpr uint8_t quadwords[] = {0, 1, 2, 3, 3, 4, 5, 5, 6};
  static constexpr bool holdsConstant[] = {0, 0, 0, 1, 0, 1, 1, 0, 1};
  unsigned numTuples = state.clause.numTuples;
  int constants = (state.clause.numLiterals + 1) / 2 - holdsConstant[numTuples];
  return (quadwords[numTuples] + (constants + 1) / 2) * price::quadword -
         state.openCost;
}

/// The registers that the last tuple writes if no passthrough follows it.
unsigned Search::countWrites(const State &state) const {
  unsigned writes = state.fixedWrites;
  for (uint32_t value : state.previous)
    writes += (getWriteCause(value, state.front) & ~state.done) != 0;
  return writes;
}

//===----------------------------------------------------------------------===//
// Moves

/// The flush mode is the whole clause's (8).
static bool disagree(std::optional<Flush> a, std::optional<Flush> b) {
  return a && b && a != b;
}

/// Whether the item needs a new clause.
bool Search::isBlocked(const Item &item) const {
  if (disagree(item.flush, clause.flush))
    return true;
  if (clause.message == none)
    return false;
  // One message (6), whose staging registers are out of bounds after it (7).
  const Item &message = items[clause.message];
  if (item.isMessage || (item.registers & message.stagingRegisters))
    return true;
  return llvm::any_of(item.getReads(), [&](uint32_t value) {
    const Readers &readers = problem.values[value];
    return readers.producer == clause.message ||
           (readers.isStaged &&
            llvm::is_contained(problem.getStaged(message), value));
  });
}

/// `stage` is the result of the tuple's FMA unit, if that is chosen.
bool Search::examine(unsigned offset, uint64_t done, uint32_t stage,
                     Candidate &candidate) const {
  const Item &item = items[from->front + offset];
  if (item.isFence || isBlocked(item))
    return false;
  candidate.item = &item;
  candidate.offset = offset;
  candidate.numPorts = 0;
  for (auto [slot, value] : llvm::enumerate(item.getReads())) {
    if (value == stage) {
      if (item.forms[add].noStage >> slot & 1)
        return false;
    } else if (value != previous[fma] && value != previous[add]) {
      candidate.ports[candidate.numPorts++] = value;
    } else if (item.noPrevious >> slot & 1) {
      return false;
    }
  }
  if (candidate.numPorts > readPorts)
    return false;

  // All that BLEND passes would have to outlive the registers that it destroys.
  int skipped = llvm::popcount(~done & (bit(offset) - 1));
  if (item.clobbers && skipped > 1 && effort.budget)
    return false;
  int bias =
      skipped * (effort.budget ? guess::outOfTurn : guess::outOfPlan) / 2 -
      (item.isMessage ? guess::message : guess::instruction) -
      (item.numReads - candidate.numPorts) * guess::passthrough -
      (item.work.fma != item.work.add) * guess::rigid -
      item.work.fau * guess::fau +
      std::min<int>(height - item.getHeight(), guess::maxSlack) * guess::slack /
          2 -
      (item.numReads > readPorts) * price::arithmetic / 2;
  for (unsigned unit : {fma, add})
    candidate.bias[unit] = item.forms[unit].exists
                               ? bias - (item.wish == Unit(unit)) * guess::wish
                               : Candidate::absent;
  if (!hasAmpleRoom)
    candidate.growth = getGrowth(from->front, done, offset);
  return true;
}

/// The registers that an item takes after `done`, less those that it frees.
int Search::getGrowth(uint32_t front, uint64_t done, unsigned offset) const {
  const Item &item = items[front + offset];
  int growth = item.numResults;
  done |= bit(offset);
  for (uint32_t value : item.getReads())
    growth -= !(getReaders(value, front) & ~done);
  for (uint32_t value : problem.getStaged(item))
    growth -= !llvm::is_contained(item.getReads(), value) &&
              !(getReaders(value, front) & ~done);
  return growth;
}

/// An item that goes out of turn holds its results for longer. It may if all
/// that it passes in the base order still keeps to the budget.
void Search::measureRoom() {
  auto getHeld = [&](unsigned offset) {
    return from->grown & bit(offset) ? items[from->front + offset].numResults
                                     : -int(from->shrunk >> offset & 1);
  };
  // That of any tuple, and of any but the rare one with a dual sample.
  constexpr int maxGrowth = 16, usualGrowth = 5;
  int ahead = 0, most = 0;
  for (uint64_t rest = from->grown | from->shrunk; rest; rest &= rest - 1) {
    int growth = getHeld(llvm::countr_zero(rest));
    ahead += growth;
    most += std::max(growth, 0);
  }
  int budget = *effort.budget, least = maxGrowth;
  hasAmpleRoom = problem.peak + most + usualGrowth <= budget;
  if (hasAmpleRoom)
    return;
  unsigned end = std::min<size_t>(effort.window, items.size() - from->front);
  for (unsigned offset = 0; offset < end; ++offset) {
    room[offset] = least;
    ahead -= getHeld(offset);
    if (!(from->done & bit(offset)))
      least = std::clamp(budget - items[from->front + offset].pressure - ahead,
                         0, least);
  }
}

bool Search::fitsRegisters(const Candidate *first,
                           const Candidate *second) const {
  if (hasAmpleRoom)
    return true;
  auto fits = [&](const Candidate *alone) {
    return !alone || alone->growth <= room[alone->offset];
  };
  if (!first || !second)
    return fits(first) && fits(second);
  // The next two of the base order may always go together.
  unsigned next = llvm::countr_one(from->done | 1);
  if ((first->offset == 0 && second->offset == next) ||
      (second->offset == 0 && first->offset == next && second->growth >= 0))
    return true;
  return fits(first) && fits(second) &&
         first->growth + second->growth <=
             room[std::min(first->offset, second->offset)];
}

void Search::offer(const Move &move) {
  hasMove = true;
  auto *like = llvm::find_if(
      moves, [&](const Move &other) { return other.key == move.key; });
  if (like != moves.end()) {
    if (like->score <= move.score)
      return;
    moves.erase(like);
  }
  moves.insert(llvm::upper_bound(moves, move,
                                 [](const Move &x, const Move &y) {
                                   return x.score < y.score;
                                 }),
               move);
  if (moves.size() > effort.width)
    moves.pop_back();
  updateLimit();
}

void Search::updateLimit() {
  int least = std::max<int>(from->work.getEstimate(), 2 * height) - 2;
  biasLimit = hasMove && moves.size() == effort.width
                  ? moves.back().score - baseScore - price::arithmetic -
                        least * guess::bound
                  : Candidate::absent / 2;
}

static uint64_t scatter(uint64_t number) {
  number = (number + 1) * 0x9E3779B97F4A7C15;
  return (number ^ number >> 29) * 0xBF58476D1CE4E5B9;
}

/// Offers the tuple with these in its FMA and ADD unit, if it is legal.
void Search::consider(const Candidate *first, const Candidate *second) {
  std::array<const Candidate *, 2> both = {first, second};
  uint64_t taken = 0;
  Work work = from->work;
  int32_t bias = 0;
  bool isArithmetic = false;
  for (unsigned unit : {fma, add})
    if (const Candidate *candidate = both[unit]) {
      taken |= bit(candidate->offset);
      work = work - candidate->item->work;
      isArithmetic |= candidate->item->isArithmetic();
      bias += candidate->bias[unit];
    }
  int chain = height - (isArithmetic && !(critical & ~taken));
  int64_t score = baseScore + bias + isArithmetic * price::arithmetic +
                  std::max(work.getEstimate(), 2 * chain) * guess::bound;
  if (hasMove && moves.size() == effort.width && score >= moves.back().score)
    return;
  if (from->isRelaying && taken != 1)
    return;
  if ((second && second->item->isJoined) ||
      (first && first->item->isJoined &&
       (!second || second->offset != first->offset + 1)))
    return;

  // Ports (1, 2).
  unsigned reads = first ? first->numPorts : 0;
  for (unsigned i = 0; second && i < second->numPorts; ++i)
    reads += !first ||
             !llvm::is_contained(ArrayRef(first->ports.data(), first->numPorts),
                                 second->ports[i]);
  unsigned earlierWrites = startsClause ? 0 : from->fixedWrites;
  for (uint64_t cause : writeCauses)
    earlierWrites += (cause & ~taken) != 0;
  if (reads > readPorts || reads + earlierWrites > allPorts ||
      !fitsRegisters(first, second))
    return;

  // The FAU (5).
  FAUUse fau =
      first ? first->item->forms[fma].fau : second->item->forms[add].fau;
  if (first && second && second->item->forms[add].usesFAU) {
    if (!first->item->forms[fma].usesFAU)
      fau = second->item->forms[add].fau;
    else if (!addFAUUse(fau, second->item->forms[add].fau))
      return;
  }

  // Two results need a tuple after them (3), and staging a tuple before (7).
  const Item *fmaItem = first ? first->item : nullptr;
  const Item *addItem = second ? second->item : nullptr;
  if (addItem && addItem->isPair)
    fmaItem = addItem;
  auto isWritten = [&](const Item *item, unsigned unit) {
    return item && (getWriteCause(item->results[unit], from->front) &
                    ~(from->done | taken));
  };
  bool writesTwo = addItem && isWritten(fmaItem, fma) &&
                   (addItem->alwaysWrites || isWritten(addItem, add));
  if ((writesTwo && addItem->isLast) || !hasRoom(fau, writesTwo))
    return;
  if (first && second) {
    if (disagree(fmaItem->flush, addItem->flush))
      return;
    if (addItem->isMessage && (llvm::is_contained(problem.getStaged(*addItem),
                                                  fmaItem->results[fma]) ||
                               (isWritten(fmaItem, fma) &&
                                problem.getRegisterOf(fmaItem->results[fma]) &
                                    addItem->stagingRegisters)))
      return;
  }

  // At the end of the block, nothing else can fill the tuple after them.
  if (writesTwo)
    score += from->front + llvm::popcount(from->done | taken) == items.size()
                 ? price::arithmetic + price::tuple
                 : guess::twoWrites;
  Move move{
      score + countLiterals(fau) * price::literal, 0, from, {}, fau, bias};
  move.step.startsClause = startsClause;
  move.key = from->hash + clause.numTuples;
  for (unsigned unit : {fma, add})
    if (const Candidate *candidate = both[unit]) {
      move.step.ranks[unit] = from->front + candidate->offset;
      move.key += 3 * scatter(move.step.ranks[unit]);
    }
  offer(move);
}

/// Offers a tuple without items, where no other will do: it lets the tuple
/// before write two registers, or relays a fourth source to the next.
void Search::addFiller() {
  Move move{baseScore + price::arithmetic +
                std::max<int>(from->work.getEstimate(), 2 * height) *
                    guess::bound,
            from->hash + clause.numTuples, from};
  move.step.startsClause = startsClause;
  if (startsClause) {
    assert(items[from->front].numReads > readPorts && "an item fits no tuple");
    move.step.relayed = items[from->front].reads[0];
  }
  offer(move);
}

/// Prepares for tuples that continue the clause, or that start the next.
void Search::begin(bool closes) {
  startsClause = closes || !from->clause.numTuples;
  clause = closes ? OpenClause() : from->clause;
  previous = closes ? State().previous : from->previous;
  for (unsigned unit : {fma, add})
    writeCauses[unit] =
        from->isRelaying
            ? 0
            : getWriteCause(previous[unit], from->front) & ~from->done;
  baseScore = from->cost + from->bias + price::tuple +
              (closes ? getClosingCost(*from) : 0) +
              startsClause * price::clause;
  updateLimit();
}

/// Offers the tuples whose first ready item is among `wanted`, or whose second
/// is. Returns the ready items that need a new clause.
uint64_t Search::addMoves(uint64_t wanted) {
  // The first that are ready, and those that could use a passthrough.
  uint64_t inWindow = bit(effort.window) - 1, favoured = 0, blocked = 0;
  for (uint64_t cause : writeCauses)
    favoured |= cause == (beyond & ~from->done) ? 0 : cause;
  SmallVector<Candidate, 16> candidates;
  for (uint64_t rest = from->ready & inWindow; rest; rest &= rest - 1) {
    if (candidates.size() >= effort.candidates && !(rest &= favoured))
      break;
    int offset = llvm::countr_zero(rest);
    Candidate candidate;
    if (!examine(offset, from->done, none, candidate))
      blocked |= bit(offset);
    else if (hasAmpleRoom || candidate.growth <= room[offset] ||
             offset == llvm::countr_one(from->done | 1))
      candidates.push_back(candidate);
  }

  auto isWanted = [&](const Candidate &candidate) {
    return wanted & bit(candidate.offset);
  };
  auto tryPair = [&](const Candidate &first, const Candidate &second) {
    if (first.bias[fma] + second.bias[add] < biasLimit && &first != &second &&
        !second.item->isPair && (isWanted(first) || isWanted(second)))
      consider(&first, &second);
  };
  for (const Candidate &first : candidates) {
    if (first.bias[fma] == Candidate::absent)
      continue;
    uint64_t done = from->done | bit(first.offset);
    for (uint64_t rest = first.item->successors << first.offset & inWindow;
         rest && isWanted(first); rest &= rest - 1) {
      unsigned offset = llvm::countr_zero(rest);
      if (Candidate second;
          items[from->front + offset].forms[add].exists &&
          isReady(from->front, done, offset) &&
          examine(offset, done, first.item->results[fma], second))
        tryPair(first, second);
    }
    for (const Candidate &second : candidates)
      tryPair(first, second);
  }
  for (const Candidate &alone : candidates) {
    if (!isWanted(alone))
      continue;
    if (alone.bias[fma] < biasLimit)
      consider(&alone, nullptr);
    if (alone.bias[add] < biasLimit || !alone.item->isArithmetic())
      consider(nullptr, &alone);
  }
  return blocked;
}

void Search::expand(const State &state) {
  from = &state;
  hasMove = false;
  height = 0;
  for (uint64_t rest = state.ready; rest; rest &= rest - 1) {
    unsigned offset = llvm::countr_zero(rest);
    uint32_t own = items[state.front + offset].getHeight();
    critical =
        (own > height ? 0 : critical) | (own >= height ? bit(offset) : 0);
    height = std::max(height, own);
  }
  if (effort.budget && state.front < items.size())
    measureRoom();

  bool canClose =
      state.clause.numTuples && !state.isRelaying && countWrites(state) <= 1;
  // A clause ends for an item that needs the next, or when it is full. Seven
  // tuples are as good as full, since they pack better than eight.
  uint64_t wanted = beyond;
  if (!state.clause.isOver && state.clause.numTuples < maxTuples) {
    begin(/*closes=*/false);
    uint64_t blocked = addMoves(beyond);
    if (hasMove && state.clause.numTuples < maxTuples - 1)
      wanted = blocked;
  }
  if (canClose && wanted) {
    begin(/*closes=*/true);
    addMoves(wanted);
  }
  if (!hasMove)
    addFiller();
}

State Search::apply(const Move &move) {
  State state = *move.from;
  const Step &step = move.step;
  if (step.startsClause) {
    state.cost += getClosingCost(state) + price::clause;
    state.openCost = 0;
    state.clause = {};
  }
  state.previous = {step.relayed, none};
  state.isRelaying = step.relayed != none;
  state.fixedWrites = 0;
  state.bias += move.bias;
  bool isArithmetic = step.ranks[add] == none;
  for (unsigned unit : {fma, add}) {
    uint32_t rank = step.ranks[unit];
    if (rank == none)
      continue;
    const Item &item = items[rank];
    unsigned offset = rank - state.front;
    if (effort.budget && offset) {
      int growth = getGrowth(state.front, state.done, offset);
      state.grown |= growth > 0 ? bit(offset) : 0;
      state.shrunk |= growth < 0 ? bit(offset) : 0;
    }
    state.done |= bit(offset);
    state.ready |= findReleased(state.front, state.done, offset);
    state.previous[unit] = item.results[unit];
    if (item.isPair)
      state.previous = item.results;
    state.fixedWrites += item.alwaysWrites;
    state.work = state.work - item.work;
    state.hash += scatter(rank);
    if (item.flush)
      state.clause.flush = item.flush;
    state.clause.isOver |= item.isLast;
    if (item.isMessage)
      state.clause.message = rank;
    isArithmetic |= item.isArithmetic();
  }
  ++state.clause.numTuples;
  state.clause.numLiterals += countLiterals(move.fau);
  int size = price::tuple + countLiterals(move.fau) * price::literal;
  state.openCost += size;
  state.cost += size + isArithmetic * price::arithmetic;
  advance(state);
  records.push_back({step, state.record, move.fau});
  records.back().step.front = state.front;
  state.record = records.size() - 1;
  return state;
}

std::vector<Step> Search::run() {
  State start;
  start.work = problem.work;
  for (unsigned offset = 0; offset < std::min<size_t>(items.size(), 64);
       ++offset)
    start.ready |= isReady(0, 0, offset) ? bit(offset) : 0;
  advance(start);
  records.reserve(items.size() * effort.width);

  SmallVector<State, 8> states[2] = {{start}};
  std::optional<State> best;
  for (unsigned turn = 0; !states[turn].empty(); turn ^= 1) {
    SmallVectorImpl<State> &beam = states[turn], &next = states[turn ^ 1];
    moves.clear();
    for (State &state : beam) {
      int64_t least = state.cost + (state.work.getBound() + 1) / 2 *
                                       (price::arithmetic + price::tuple);
      if (state.front == items.size() && countWrites(state) <= 1) {
        state.cost += getClosingCost(state);
        if (!best || state.cost < best->cost)
          best = state;
      } else if (!best || least < best->cost) {
        expand(state);
      }
    }
    next.clear();
    for (const Move &move : moves)
      next.push_back(apply(move));
  }

  std::vector<Step> steps;
  for (uint32_t at = best->record; at != none; at = records[at].parent)
    steps.push_back(records[at].step);
  std::reverse(steps.begin(), steps.end());
  return steps;
}

std::vector<Step> findTuples(const Problem &problem, const Effort &effort) {
  if (problem.items.empty())
    return {};
  return Search(problem, effort).run();
}

} // namespace ir3::bifrost
