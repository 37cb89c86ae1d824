//===- Toy.cpp - A made-up machine ----------------------------------------===//

#include "Toy.h"

#include "mlir/IR/Builders.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace mlir;
using namespace toy;

static constexpr Storage destroyed[] = {
    {0, 1, 0}, {0, 1, 1}, {0, 1, 2}, {0, 1, 3}};

bool toy::is(Operation *op, StringRef name) {
  return op && op->getName().stripDialect() == name;
}

static uint32_t getNumber(Operation *op) {
  return op->getAttrOfType<IntegerAttr>("n").getInt();
}

static Type getType(MLIRContext *context, Storage storage) {
  std::string name = storage.file ? "h" : "r";
  if (storage.isPlaced())
    name += std::to_string(storage.unit - storage.file * halfFile.firstUnit);
  return OpaqueType::get(StringAttr::get(context, "toy"), name);
}

static Operation *create(StringRef name, ValueRange operands, TypeRange types,
                         Operation *before, uint32_t number = 0) {
  OpBuilder builder(before);
  return builder.create(before->getLoc(), builder.getStringAttr("toy." + name),
                        operands, types,
                        NamedAttribute("n", builder.getI64IntegerAttr(number)));
}

bool Toy::isFree(Operation *op) const {
  return is(op, "imm") || is(op, "undef");
}
bool Toy::isUndefined(Value value) const {
  return is(value.getDefiningOp(), "undef");
}
bool Toy::isRematerializable(Operation *op) const {
  return is(op, "mov") || is(op, "pure");
}

Storage Toy::getStorage(Value value) const {
  StringRef name = cast<OpaqueType>(value.getType()).getTypeData();
  const RegisterFile &file = name.front() == 'h' ? halfFile : mainFile;
  unsigned number = 0;
  return name.drop_front().getAsInteger(10, number) ? Storage{file.id, 1}
                                                    : file.at(number, 1);
}

void Toy::constrain(Operation *op, Constraints &constraints,
                    std::vector<Run> &runs) const {
  constraints.isInput = is(op, "input");
  constraints.isCopy = is(op, "mov");
  if (!is(op, "run") && !is(op, "tied") && !is(op, "call") && !is(op, "store"))
    return;
  Run &run = runs.emplace_back(Run{0,
                                   uint16_t(op->getNumOperands()),
                                   {getStorage(op->getOperand(0)).file, 1, 0}});
  run.kind = is(op, "tied")   ? Run::Tied
             : is(op, "call") ? Run::Fixed
                              : Run::Anywhere;
  if (is(op, "call"))
    constraints.clobbers = destroyed;
}

void Toy::setStorage(Value value, Storage storage) const {
  value.setType(getType(value.getContext(), storage));
}

Value Toy::createCopy(Value value, Storage to, Operation *before) const {
  Type type = getType(value.getContext(), to);
  return (isUndefined(value) ? create("undef", {}, type, before)
                             : create("mov", value, type, before))
      ->getResult(0);
}

std::pair<Value, Value> Toy::createSwap(Value first, Value second,
                                        Operation *before) const {
  Operation *swap = create("swap", {first, second},
                           {second.getType(), first.getType()}, before);
  return {swap->getResult(0), swap->getResult(1)};
}

Operation *Memory::store(ValueRange values, uint32_t word, Operation *before) {
  return create("store", values, {}, before, word);
}
Operation *Memory::load(unsigned count, uint32_t word, Operation *before) {
  return create("load", {},
                SmallVector<Type>(count, getType(before->getContext(), {0, 1})),
                before, word);
}
std::optional<uint32_t> Memory::findWord(Operation *op) const {
  if (is(op, "load") || is(op, "store"))
    return getNumber(op);
  return std::nullopt;
}

namespace {
class CheckedToy : public CheckedMachine {
public:
  explicit CheckedToy(const Toy &toy)
      : CheckedMachine(toy, "toy", toy::numUnits, 1) {}

  std::string getFreeName(Value value) const override {
    Operation *op = value.getDefiningOp();
    return is(op, "imm") ? std::to_string(getNumber(op)) : undefined.str();
  }
  std::string getRegisterName(Value value) const override {
    return cast<OpaqueType>(value.getType()).getTypeData().str();
  }
  bool isInput(Operation *op) const override { return is(op, "input"); }
  bool keepsName(Operation *op) const override { return is(op, "mov"); }
  OperandRange getPassed(Operation *op, unsigned) const override {
    return op->getOperands();
  }
  ArrayRef<Storage> getClobbers(Operation *op) const override {
    return is(op, "call") ? destroyed : ArrayRef<Storage>();
  }
  LogicalResult checkPlacement(Operation *op) const override {
    if ((is(op, "tied") &&
         op->getOperand(0).getType() != op->getResult(0).getType()) ||
        (is(op, "call") && machine.getStorage(op->getOperand(0)).unit))
      return op->emitOpError("starts at the wrong register");
    bool hasRun =
        is(op, "run") || is(op, "tied") || is(op, "call") || is(op, "store");
    return success(
        (!hasRun || succeeded(checkRun(op, op->getOperands(), machine))) &&
        (is(op, "swap") || succeeded(checkRun(op, op->getResults(), machine))));
  }
  LogicalResult
  getTransfers(Operation *op,
               SmallVectorImpl<Transfer> &transfers) const override {
    if (is(op, "mov") || is(op, "swap"))
      for (auto [from, to] : llvm::zip(op->getOperands(), op->getResults()))
        transfers.push_back({from, to});
    if (std::optional<uint32_t> word = Memory().findWord(op)) {
      for (Value from : op->getOperands())
        transfers.push_back({from, {}, (*word)++});
      for (Value to : op->getResults())
        transfers.push_back({{}, to, (*word)++});
    }
    return success();
  }
};
} // namespace

/// A name that starts with `h` is of the half file. One that ends in `_N` is
/// fixed to register N.
static std::string getTypeOf(StringRef name) {
  return ("!toy." + Twine(name.starts_with("%h") ? "h" : "r") +
          name.split('_').second)
      .str();
}

/// Turns a line of the short form into MLIR's generic one.
static std::string expand(StringRef line) {
  SmallVector<StringRef> words, results, operands, targets;
  llvm::SplitString(line, words, " ,:");
  if (words.empty())
    return "";
  if (words.front().starts_with("^"))
    return (words.front() + "(" +
            llvm::join(llvm::map_range(llvm::drop_begin(words),
                                       [](StringRef name) {
                                         return name.str() + ": " +
                                                getTypeOf(name);
                                       }),
                       ", ") +
            "):\n")
        .str();

  StringRef name, number = "0";
  for (StringRef word : words)
    if (word.starts_with("%"))
      (name.empty() ? results : operands).push_back(word);
    else if (word.starts_with("^"))
      targets.push_back(word);
    else if (word != "=")
      (name.empty() ? name : number) = word;
  auto types = [](ArrayRef<StringRef> names) {
    return "(" + llvm::join(llvm::map_range(names, getTypeOf), ", ") + ")";
  };
  return (llvm::join(results, ", ") + (results.empty() ? "" : " = ") +
          "\"toy." + name + "\"(" + llvm::join(operands, ", ") + ")" +
          (targets.empty() ? "" : "[" + llvm::join(targets, ", ") + "]") +
          " {n = " + number + "} : " + types(operands) + " -> " +
          types(results) + "\n")
      .str();
}

Program::Program(StringRef body) {
  context.allowUnregisteredDialects();
  std::string text = "\"toy.program\"() ({\n";
  for (StringRef line : llvm::split(body, '\n'))
    text += expand(line);
  module = parseSourceString<ModuleOp>(text + "}) : () -> ()", &context);
  if (!module)
    llvm::report_fatal_error("a test's program does not parse");
}

unsigned Program::count(StringRef name) {
  return llvm::count_if(getRegion().getOps(),
                        [&](Operation &op) { return is(&op, name); });
}

std::string Program::print() {
  std::string text;
  llvm::raw_string_ostream(text) << *module;
  return text;
}

uint64_t Program::run() {
  DenseMap<Value, uint64_t> unplaced;
  std::array<uint64_t, numUnits> registers = {};
  DenseMap<uint32_t, uint64_t> memory;
  auto at = [&](Value value) -> uint64_t & {
    Storage storage = machine.getStorage(value);
    return storage.isPlaced() ? registers[storage.unit] : unplaced[value];
  };

  uint64_t trace = 0;
  DenseMap<Operation *, unsigned> visits;
  for (Operation *op = &getRegion().front().front(); op;) {
    SmallVector<uint64_t> values;
    for (Value operand : op->getOperands())
      values.push_back(machine.isFreeValue(operand)
                           ? getNumber(operand.getDefiningOp())
                           : at(operand));
    Operation *next = op->getNextNode();
    ValueRange written = op->getResults();
    if (machine.isFree(op)) {
      written = {};
    } else if (op->getNumSuccessors()) {
      Block *target =
          op->getSuccessor(is(op, "branch") && ++visits[op] % 3 == 0);
      next = &target->front();
      written = target->getArguments();
    } else if (std::optional<uint32_t> word = Memory().findWord(op)) {
      for (uint64_t value : values)
        memory[(*word)++] = value;
      for (size_t i = 0; i < written.size(); ++i)
        values.push_back(memory[(*word)++]);
    } else if (is(op, "pure")) {
      values = {llvm::hash_combine_range(values)};
    } else if (!is(op, "mov") && !is(op, "swap")) {
      trace = llvm::hash_combine(trace, llvm::hash_combine_range(values));
      values.clear();
      for (size_t i = 0; i < written.size(); ++i)
        values.push_back(llvm::hash_combine(trace, i));
      if (is(op, "call"))
        std::fill_n(registers.begin(), std::size(destroyed), 0);
    }
    for (auto [value, bits] : llvm::zip(written, values))
      at(value) = bits;
    op = next;
  }
  return trace;
}

void Program::nameValues() {
  ir3::codegen::nameValues(getRegion().getParentOp(), CheckedToy(machine), 0);
}

std::string Program::check() {
  std::string message;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { message = diagnostic.str(); });
  CheckedToy checked(machine);
  if (succeeded(checkRegisters({getRegion()}, checked)))
    (void)checkNames({getRegion()}, checked, 0, UINT32_MAX);
  return message;
}

namespace {
class Generator {
public:
  Generator(unsigned seed, unsigned width) : random(seed) {
    text = "%i_20 = input\n%k = imm 7\n";
    for (unsigned i = 0; i < width; ++i) {
      pools[0].push_back(define(0, i % 4 ? "op %i_20" : "mov %k"));
      if (i < mostHalves)
        pools[1].push_back(define(1, "op %i_20"));
    }
    addStatements(2);
    for (const Pool &pool : pools)
      for (const std::string &value : pool)
        text += "op " + value + "\n";
    text += "exit\n";
  }

  std::string text;

private:
  using Pool = std::vector<std::string>;
  /// They have no memory to go to.
  static constexpr unsigned mostHalves = 5;

  unsigned below(size_t count) { return random() % count; }
  std::string &pick(unsigned file) {
    return pools[file][below(pools[file].size())];
  }
  std::string fresh(StringRef prefix) {
    return prefix.str() + std::to_string(++names);
  }
  std::string define(unsigned file, const std::string &op) {
    std::string name = fresh(file ? "%h" : "%v");
    text += name + " = " + op + "\n";
    return name;
  }

  void addOp() {
    static const char *const kinds[] = {"op",   "op",  "pure", "pure",
                                        "pure", "run", "tied", "call"};
    StringRef kind = kinds[below(std::size(kinds))];
    unsigned file = kind != "call" && below(4) == 0;
    std::string line = kind.str();
    for (unsigned count = 1 + below(3); count--;)
      line += " " + (!file && below(8) == 0 ? "%k" : pick(file));
    line = "= " + line + "\n";
    for (unsigned count = kind == "call" ? 0
                                         : 1 + (kind != "pure" && !below(3));
         count--;)
      line = (pick(file) = fresh(file ? "%h" : "%v")) + " " + line;
    text += line;
  }

  /// Passes every value, some of them in another's place.
  void jump(const std::string &target) {
    text += "goto " + target;
    for (Pool pool : pools) {
      for (unsigned swaps = below(3); swaps--;) {
        unsigned first = below(pool.size());
        std::swap(pool[first], pool[below(pool.size())]);
      }
      if (below(3) == 0)
        pool.front() = pool.back();
      text += " " + llvm::join(ArrayRef(pool).take_front(numPassed(pool)), " ");
    }
    text += "\n";
  }
  static size_t numPassed(const Pool &pool) {
    return (2 * pool.size() + 2) / 3;
  }

  void join(const std::string &label, const std::array<Pool, 2> &before) {
    text += label;
    pools = before;
    for (auto [file, pool] : llvm::enumerate(pools))
      for (std::string &value :
           MutableArrayRef(pool).take_front(numPassed(pool)))
        text += " " + (value = fresh(file ? "%h" : "%v"));
    text += "\n";
  }

  void addControlFlow(unsigned depth) {
    std::string meeting = fresh("^b"), first = fresh("^b"),
                second = fresh("^b");
    bool isLoop = below(2);
    if (isLoop) {
      jump(meeting);
      join(meeting, std::array(pools));
    }
    std::array<Pool, 2> before = pools;
    text += "branch " + first + " " + second + "\n" + first + "\n";
    addStatements(depth - 1);
    jump(meeting);
    pools = before;
    text += second + "\n";
    if (isLoop)
      return;
    addStatements(depth - 1);
    jump(meeting);
    join(meeting, before);
  }

  void addStatements(unsigned depth) {
    for (unsigned count = 2 + below(8); count--;)
      depth &&below(4) == 0 ? addControlFlow(depth) : addOp();
  }

  std::mt19937 random;
  std::array<Pool, 2> pools;
  unsigned names = 0;
};
} // namespace

std::string toy::makeRandomProgram(unsigned seed, unsigned width) {
  return Generator(seed, width).text;
}
