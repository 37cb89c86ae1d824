//===- Toy.cpp - A whole back end, for an imaginary GPU -------------------===//
//
// The GPU runs compute shaders without branches, on 32-bit integers. An
// instruction is four bytes: an opcode and three operands. Instruction N writes
// register N, so there is nothing to allocate.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Backend.h"
#include "Compiler/PipelineBuilder.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Support/Diagnostics.h"

#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace ir3;
using namespace mlir;
using llvm::Expected;
namespace json = llvm::json;

namespace {

enum Opcode : uint8_t { Const, Lane, Add, Mul, Shl, Load, Store };
constexpr StringRef mnemonics[] = {"const", "lane", "add",  "mul",
                                   "shl",   "load", "store"};
using Instruction = std::array<uint8_t, 4>;

struct ToyShader : CompiledShader {
  std::string code;

  StringRef getGPU() const override { return "toy1"; }
  Stage getStage() const override { return Stage::Compute; }
  StringRef getBytes() const override { return code; }
  std::vector<NamedCount> getStatistics() const override {
    return {{"instrs", code.size() / 4}};
  }
  json::Value toJSON() const override {
    return json::Object{{"version", 1},
                        {"gpu", getGPU()},
                        {"code", llvm::toHex(code)},
                        {"stats", json::Object{{"instrs", code.size() / 4}}},
                        {"abi", json::Object{{"stage", "compute"}}}};
  }
  Expected<std::string> getListing(StringRef title) const override {
    std::string text;
    ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef(code);
    for (size_t at = 0; at < bytes.size(); at += 4) {
      if (bytes[at] > Store)
        return llvm::createStringError("not an instruction");
      text += llvm::formatv("r{0} = {1} {2}, {3}, {4}\n", at / 4,
                            mnemonics[bytes[at]], bytes[at + 1], bytes[at + 2],
                            bytes[at + 3]);
    }
    return text;
  }
};

/// The instruction for `op`, if there is one.
std::optional<Instruction> select(Operation *op,
                                  DenseMap<Value, uint8_t> &regs) {
  if (auto access = dyn_cast<nir::AccessOpInterface>(op)) {
    // Memory is one array of words: the buffer at binding 0.
    if (access.getSpace() != nir::Space::Storage || access.getShift() != 2 ||
        access.getBase() || !access.getDataType().isInteger(32))
      return std::nullopt;
    uint8_t index = regs.lookup(access.getOffset());
    if (isa<nir::StoreOp>(op))
      return Instruction{Store, index, regs.lookup(op->getOperand(0))};
    return isa<nir::LoadOp>(op) ? std::optional(Instruction{Load, index})
                                : std::nullopt;
  }
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isInteger(32))
    return std::nullopt;
  if (auto bits = nir::getConstantBits(op->getResult(0)); bits && *bits < 256)
    return Instruction{Const, uint8_t(*bits)};
  if (auto axis = dyn_cast<nir::ExtractOp>(op))
    return Instruction{Lane, uint8_t(axis.getIndex())};
  if (!isa<nir::IAddOp, nir::IMulOp, nir::IShlOp>(op))
    return std::nullopt;
  return Instruction{isa<nir::IAddOp>(op)   ? Add
                     : isa<nir::IMulOp>(op) ? Mul
                                            : Shl,
                     regs.lookup(op->getOperand(0)),
                     regs.lookup(op->getOperand(1))};
}

/// Whether `op` is part of the instructions that use it.
bool isImplicit(Operation *op) {
  if (auto buffer = dyn_cast<nir::ResourceOp>(op))
    return !buffer.getSet() && !buffer.getBinding() &&
           nir::getConstantBits(buffer.getIndex()) == 0;
  if (auto value = dyn_cast<nir::SystemValueOp>(op))
    return value.getKind() == nir::SystemValue::LocalInvocationId;
  return isa<func::ReturnOp>(op);
}

struct ToyBackend : Backend {
  ArrayRef<StringRef> getGPUs() const override {
    static constexpr StringRef names[] = {"toy1"};
    return names;
  }

  Expected<TargetFeatures> getFeatures(const TargetOptions &) const override {
    return TargetFeatures{
        .name = "toy1", .float64 = false, .geometryStages = false};
  }

  nir::Costs getCosts() const override {
    return {.branch = 255, .multiply = 8};
  }

  void addSteps(PipelineBuilder &steps) const override {
    steps.begin(Part::Lower);
    steps.require("nir-lower-memory");
    steps.require("nir-lower");
    steps.require("nir-fold-offsets");
    steps.optimize("nir-if-convert").withCosts();
    steps.require("nir-optimize").again(2, "lowered");
  }

  CompiledPtr emit(ModuleOp module, const TargetOptions &,
                   std::vector<Operation *> *) const override {
    func::FuncOp entry = nir::getEntryPoint(module);
    if (!entry || nir::getShaderInfo(module).stage != Stage::Compute) {
      emitRefusal(module.getLoc()) << "unsupported on toy1: this stage";
      return nullptr;
    }
    auto shader = std::make_shared<ToyShader>();
    DenseMap<Value, uint8_t> regs;
    for (Operation &op : entry.getOps()) {
      if (isImplicit(&op))
        continue;
      size_t next = shader->code.size() / 4;
      std::optional<Instruction> instruction = select(&op, regs);
      if (!instruction || next > UINT8_MAX) {
        emitRefusal(op.getLoc()) << "unsupported on toy1: " << op.getName();
        return nullptr;
      }
      for (Value result : op.getResults())
        regs[result] = next;
      shader->code.append(instruction->begin(), instruction->end());
    }
    return shader;
  }

  Expected<CompiledPtr> load(const json::Value &json) const override {
    auto shader = std::make_shared<ToyShader>();
    std::optional<StringRef> hex = json.getAsObject()->getString("code");
    if (!hex || hex->size() % 8 || !llvm::tryGetFromHex(*hex, shader->code))
      return llvm::createStringError("expected instructions in hex at code");
    return shader;
  }

  ArrayRef<Column> getColumns() const override {
    static constexpr Column columns[] = {{"instrs"}};
    return columns;
  }
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Toy", "1",
          [] { registerBackend(std::make_unique<ToyBackend>()); }};
}
