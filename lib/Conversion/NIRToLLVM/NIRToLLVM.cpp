//===- NIRToLLVM.cpp - Memory, functions, and the order of the steps ------===//
//
// A first walk applies the target's patterns and the lowerings, while constants
// and handles can still be seen for what they are. A second converts the
// arithmetic that is left. Then the regions are flattened.
//
// Requires: inlined functions and lowered memory.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToLLVM/Passes.h"
#include "Dialect/NIR/Lowering/Passes.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Parts.h"
#include "Support/Diagnostics.h"
#include "mlir/Pass/PassManager.h"

namespace nir {
#define GEN_PASS_DEF_CONVERTNIRTOLLVM
#include "Conversion/NIRToLLVM/Passes.h.inc"
} // namespace nir

using namespace nir;
using llvm::dyn_cast;
using llvm::isa;
using llvm::LogicalResult;
using mlir::ModuleOp;
namespace func = mlir::func;

Value nir::callIntrinsic(Builder &b, const llvm::Twine &name, Type result,
                         mlir::ValueRange arguments) {
  mlir::StringAttr callee = b.getStringAttr("llvm." + name);
  if (result)
    return LLVM::CallIntrinsicOp::create(b, result, callee, arguments)
        .getResults();
  LLVM::CallIntrinsicOp::create(b, callee, arguments);
  return {};
}

void nir::addFunctionAttribute(LLVM::LLVMFuncOp function, StringRef key,
                               const llvm::Twine &value) {
  mlir::Builder b(function.getContext());
  SmallVector<mlir::Attribute> all;
  if (mlir::ArrayAttr others = function.getPassthroughAttr())
    llvm::append_range(all, others);
  all.push_back(b.getStrArrayAttr({key, value.str()}));
  function.setPassthroughAttr(b.getArrayAttr(all));
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static constexpr unsigned objectAlign = 16;

Value nir::buildByteOffset(Builder &b, AccessOpInterface access) {
  Value offset =
      b.zext(access.getOffset(), access.getSpace() == Space::Global ? 64 : 32);
  if (access.getShift())
    offset = b.ishl(offset, access.getShift());
  return access.getBase() ? b.iadd(offset, access.getBase()) : offset;
}

Value nir::addBytes(Builder &b, Value pointer, Value bytes,
                    LLVM::GEPNoWrapFlags flags) {
  return LLVM::GEPOp::create(b, pointer.getType(), b.getI8Type(), pointer,
                             mlir::ValueRange(bytes), flags);
}

static Type getBytesType(Builder &b, uint64_t size) {
  return LLVM::LLVMArrayType::get(b.getI8Type(), size);
}

static Value allocatePrivateMemory(func::FuncOp function,
                                   unsigned addressSpace) {
  Builder b(&function.front().front());
  Value one = LLVM::ConstantOp::create(b, b.getI32IntegerAttr(1));
  return LLVM::AllocaOp::create(
      b, b.getType<LLVM::LLVMPointerType>(addressSpace),
      getBytesType(b, getShaderInfo(function).privateSize), one, objectAlign);
}

static Value getGlobalMemory(Builder &b, AccessOpInterface access,
                             unsigned addressSpace) {
  auto module = access->getParentOfType<ModuleOp>();
  std::string name = ("nir." + stringifySpace(access.getSpace())).str();
  auto global = module.lookupSymbol<LLVM::GlobalOp>(name);
  if (!global) {
    const ShaderInfo &info = getShaderInfo(module);
    bool isConstant = access.getSpace() == Space::Constant;
    mlir::OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(module.getBody());
    global = LLVM::GlobalOp::create(
        b,
        getBytesType(b, isConstant ? info.constantData.size()
                                   : info.workgroupMemorySize),
        isConstant, LLVM::Linkage::Internal, name,
        isConstant ? b.getStringAttr(llvm::toStringRef(info.constantData))
                   : nullptr,
        objectAlign, addressSpace);
  }
  return LLVM::AddressOfOp::create(b, global);
}

PointerBuilder nir::getPlainMemory(AddressSpaces spaces) {
  auto allocas = std::make_shared<llvm::DenseMap<Operation *, Value>>();
  return [=](Builder &b, AccessOpInterface access) -> Value {
    Value start;
    switch (access.getSpace()) {
    case Space::Private: {
      auto function = access->getParentOfType<func::FuncOp>();
      Value &memory = (*allocas)[function];
      if (!memory)
        memory = allocatePrivateMemory(function, spaces.privateMemory);
      start = memory;
      break;
    }
    case Space::Workgroup:
      start = getGlobalMemory(b, access, spaces.workgroup);
      break;
    case Space::Constant:
      start = getGlobalMemory(b, access, spaces.constant);
      break;
    case Space::Global:
      start = LLVM::IntToPtrOp::create(
          b, b.getType<LLVM::LLVMPointerType>(spaces.global),
          access.getAddress(), nullptr);
      break;
    default:
      return {};
    }
    return addBytes(b, start, buildByteOffset(b, access));
  };
}

static Value convertAtomic(Builder &b, AtomicOp op, Value pointer,
                           StringRef scope) {
  constexpr auto relaxed = LLVM::AtomicOrdering::monotonic;
  unsigned align = getByteSize(op.getType());
  if (op.getKind() == AtomicKind::CompareExchange) {
    Value pair = LLVM::AtomicCmpXchgOp::create(b, pointer, op.getComparator(),
                                               op.getValue(), relaxed, relaxed,
                                               scope, align);
    return LLVM::ExtractValueOp::create(b, pair, llvm::ArrayRef<int64_t>{0});
  }
  // In the order of AtomicKind. Those on floats have been lowered.
  using enum LLVM::AtomicBinOp;
  static constexpr LLVM::AtomicBinOp kinds[] = {add,  min, umin, max, umax,
                                                _and, _or, _xor, xchg};
  return LLVM::AtomicRMWOp::create(b, kinds[unsigned(op.getKind())], pointer,
                                   op.getValue(), relaxed, scope, align);
}

static Value convertAccess(Builder &b, AccessOpInterface op, Value pointer,
                           StringRef scope) {
  if (auto atomic = dyn_cast<AtomicOp>(*op))
    return convertAtomic(b, atomic, pointer, scope);
  // LLVM's atomic accesses take no vectors, and volatile ones also reach
  // memory.
  bool isVolatile = has(op.getAccess(), Access::Volatile) ||
                    (has(op.getAccess(), Access::Coherent) &&
                     op.getSpace() != Space::Workgroup);
  bool isNontemporal = has(op.getAccess(), Access::Nontemporal);
  if (auto store = dyn_cast<StoreOp>(*op)) {
    LLVM::StoreOp::create(b, store.getValue(), pointer, op.getAlign(),
                          isVolatile, isNontemporal);
    return {};
  }
  bool isInvariant = !isVolatile && (isReadOnly(op.getSpace()) ||
                                     has(op.getAccess(), Access::Readonly));
  return LLVM::LoadOp::create(b, op.getDataType(), pointer, op.getAlign(),
                              isVolatile, isNontemporal, isInvariant);
}

namespace {
struct AccessToLLVM : mlir::RewritePattern {
  AccessToLLVM(mlir::MLIRContext *context, StringRef name,
               const LLVMTarget &target)
      : RewritePattern(name, /*benefit=*/1, context), target(target) {
    setDebugName("llvm-access");
  }

  LogicalResult
  matchAndRewrite(Operation *op,
                  mlir::PatternRewriter &rewriter) const override {
    Builder b(rewriter, op);
    auto access = llvm::cast<AccessOpInterface>(op);
    Value pointer = target.buildPointer(b, access);
    if (!pointer)
      return rewriter.notifyMatchFailure(op,
                                         "the target cannot reach the space");
    if (Value result = convertAccess(b, access, pointer, target.deviceScope))
      rewriter.replaceAllOpUsesWith(op, result);
    rewriter.eraseOp(op);
    return llvm::success();
  }

  const LLVMTarget &target;
};
} // namespace

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

static LogicalResult checkStage(ModuleOp module) {
  auto isPointer = llvm::IsaPred<PointerType>;
  mlir::WalkResult result = module.walk([&](Operation *op) -> mlir::WalkResult {
    if (isa<func::CallOp>(op))
      return op->emitError("converting to LLVM requires nir-inline");
    if (llvm::any_of(op->getResultTypes(), isPointer))
      return op->emitError("converting to LLVM requires nir-lower-memory");
    auto function = dyn_cast<func::FuncOp>(op);
    if (function &&
        (function.getNumResults() > 1 ||
         !llvm::all_of(function.getResultTypes(), isData) ||
         !llvm::all_of(function.getArgumentTypes(), LLVM::isCompatibleType)))
      return op->emitError("converting to LLVM requires functions on data, "
                           "with at most one result");
    if (!function && !isa<func::ReturnOp>(op) &&
        llvm::isa_and_present<func::FuncDialect>(op->getDialect()))
      return op->emitOpError("cannot be converted to LLVM");
    if (getOpcode(op) != Opcode::Foreign &&
        !op->getParentOfType<func::FuncOp>())
      return op->emitOpError("must be in a function to be converted to LLVM");
    return mlir::WalkResult::advance();
  });
  return llvm::failure(result.wasInterrupted());
}

static LogicalResult lowerForTarget(ModuleOp module, const LLVMTarget &target) {
  RewritePatternSet patterns(module.getContext());
  populateScalarizePatterns(patterns);
  populateAccessPatterns(patterns);
  populateTexturePatterns(patterns);
  if (target.populatePatterns)
    target.populatePatterns(patterns);
  for (StringRef name :
       {LoadOp::getOperationName(), StoreOp::getOperationName(),
        AtomicOp::getOperationName()})
    patterns.add<AccessToLLVM>(module.getContext(), name, target);

  LoweringOptions options = target.lowering;
  expandWhatLLVMLacks(options);
  populateLoweringPatterns(patterns, options);
  return Lowering(std::move(patterns)).run(module);
}

static LogicalResult checkNothingIsLeft(ModuleOp module) {
  module.walk([](ResourceOp op) {
    if (op.use_empty())
      op.erase();
  });
  mlir::WalkResult result = module.walk([](Operation *op) -> mlir::WalkResult {
    // A handle's user says more than the handle.
    if (getOpcode(op) == Opcode::Foreign ||
        isa<IfOp, LoopOp, YieldOp, BreakOp, ContinueOp, ResourceOp>(op))
      return mlir::WalkResult::advance();
    std::string what = op->getName().getStringRef().str();
    if (auto value = dyn_cast<SystemValueOp>(op))
      what += (" " + stringifySystemValue(value.getKind())).str();
    if (auto access = dyn_cast<AccessOpInterface>(op))
      what += (" " + stringifySpace(access.getSpace())).str();
    return ir3::emitRefusal(op->getLoc())
           << "unsupported '" << what << "' for this LLVM target";
  });
  return llvm::failure(result.wasInterrupted());
}

static LLVM::LLVMFuncOp convertFunction(func::FuncOp source,
                                        FloatControls controls) {
  Builder b(source);
  Type result = source.getNumResults() ? source.getResultTypes()[0]
                                       : b.getType<LLVM::LLVMVoidType>();
  auto function = LLVM::LLVMFuncOp::create(
      b, source.getName(),
      LLVM::LLVMFunctionType::get(result, source.getArgumentTypes()));
  function.getBody().takeBody(source.getBody());
  source.erase();
  for (Block &block : function.getBody()) {
    if (auto end = dyn_cast<func::ReturnOp>(block.back())) {
      b.moveBefore(end);
      LLVM::ReturnOp::create(b, end.getOperands());
      end.erase();
    }
  }

  // LLVM has one mode for f16 and f64 together.
  auto getMode = [](bool flushes) {
    return flushes ? "preserve-sign" : "ieee";
  };
  addFunctionAttribute(function, "denormal-fp-math-f32",
                       getMode(!has(controls, FloatControls::Denorms32)));
  addFunctionAttribute(
      function, "denormal-fp-math",
      getMode(has(controls, FloatControls::Flush16 | FloatControls::Flush64)));
  return function;
}

LogicalResult nir::convertToLLVM(ModuleOp module, const LLVMTarget &target) {
  if (failed(checkStage(module)))
    return llvm::failure();
  FloatControls controls = getShaderInfo(module).floatControls;
  // These replace and make loops, so they precede the search.
  RewritePatternSet scalarize(module.getContext());
  populateScalarizePatterns(scalarize);
  loweringExtensions.populate(module.getContext(), scalarize);
  if (failed(Lowering(std::move(scalarize)).run(module)))
    return llvm::failure();
  llvm::DenseSet<Operation *> joined = findConvergentLoops(module);
  if (failed(lowerForTarget(module, target)))
    return llvm::failure();

  RewritePatternSet patterns(module.getContext());
  populateArithmeticToLLVMPatterns(patterns, controls);
  if (failed(Lowering(std::move(patterns)).run(module)) ||
      failed(checkNothingIsLeft(module)))
    return llvm::failure();

  for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>()))
    flattenControlFlow(convertFunction(function, controls), joined,
                       target.joinIntrinsic);
  return llvm::success();
}

void nir::loadLLVMDialect(mlir::MLIRContext &context) {
  context.loadDialect<LLVM::LLVMDialect>();
}

LogicalResult nir::prepareForLLVM(ModuleOp module) {
  mlir::PassManager passes(module.getContext());
  passes.enableVerifier(false);
  passes.addPass(createInlinePass());
  passes.addPass(createVarsToSSAPass());
  passes.addPass(createScalarizePass());
  passes.addPass(createPropagateInvariantPass());
  passes.addPass(createOptimizePass());
  passes.addPass(createUnrollPass());
  passes.addPass(createConstantTablesPass());
  // Indexed arrays of up to 256 bytes become vectors, and so stay in registers.
  passes.addPass(createVarsToSSAPass({.maxIndexed = 64}));
  passes.addPass(createLowerMemoryPass());
  passes.addPass(createOptimizePass());
  return passes.run(module);
}

namespace {
struct ConvertNIRToLLVMPass
    : nir::impl::ConvertNIRToLLVMBase<ConvertNIRToLLVMPass> {
  void runOnOperation() override {
    if (failed(convertToLLVM(getOperation(),
                             {.buildPointer = getPlainMemory({})})))
      signalPassFailure();
  }
};
} // namespace
