//===- Host.cpp - Run nir on this machine, through LLVM -------------------===//
//
// The smallest target: its patterns call back into the executor, whose address
// is a constant in the code. Every access asks where its bytes are, so a wrong
// shader cannot harm the process. Each invocation has a stack of its own, and a
// barrier switches to the next.
//
//===----------------------------------------------------------------------===//

#include "Execution/Host/Host.h"

#include "Conversion/NIRToLLVM/NIRToLLVM.h"
#include "Conversion/NIRToLLVM/Passes.h"
#include "Execution/Device/ComputeExecutor.h"
#include "Target/LLVM/Export.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"

#include <ucontext.h>

using namespace ir3::exec;
using llvm::Error;
using llvm::Expected;
using mlir::Value;
using nir::Builder;
using nir::Space;
using nir::SystemValue;
namespace LLVM = mlir::LLVM;
namespace orc = llvm::orc;

namespace {
using Triple = std::array<uint32_t, 3>;

struct Invocation {
  /// Private memory is elsewhere, so this holds only spills.
  static constexpr size_t stackSize = 1 << 20;

  Triple id = {};
  bool isDone = false;
  std::vector<uint8_t> privateMemory;
  std::unique_ptr<char[]> stack =
      std::make_unique_for_overwrite<char[]>(stackSize);
  ucontext_t context = {};
};

class Host : public ComputeExecutor {
public:
  Host(const nir::ShaderInfo &info, uint64_t stepLimit)
      : info(info), stepLimit(stepLimit) {}

  llvm::LogicalResult convert(mlir::ModuleOp module);
  Error compile(mlir::ModuleOp module);
  Error dispatch(const Resources &bound, Triple count) override;

private:
  template <auto Method>
  Value call(Builder &b, llvm::ArrayRef<Value> arguments = {});
  Value buildPointer(Builder &b, nir::AccessOpInterface access);
  void populatePatterns(mlir::RewritePatternSet &patterns);
  void runWorkgroup();

  // What the shader calls.
  using Word = uint64_t;
  Word locate(Word space, Word set, Word binding, Word element, Word offset,
              Word size, Word mayFail);
  Word getBufferSize(Word set, Word binding, Word element);
  Word getSystemValue(Word kind, Word axis);
  Word countStep();
  Word wait();

  /// Does not return, unless `mayFail` lets the result be null.
  const Descriptor *find(Word set, Word binding, Word element, bool mayFail);
  void fail(const llvm::Twine &message);

  nir::ShaderInfo info;
  uint64_t stepLimit;
  std::unique_ptr<orc::LLJIT> jit;
  void (*entry)() = nullptr;

  const Resources *resources = nullptr;
  Triple groupCount = {}, groupId = {};
  std::vector<uint8_t> pushConstants, workgroupMemory;
  std::vector<Invocation> invocations;
  Invocation *current = nullptr;
  ucontext_t scheduler = {};
  uint64_t numSteps = 0;
  std::string fault;
  /// Takes the accesses that are out of range.
  alignas(16) std::array<uint8_t, 16> nowhere = {};
};
} // namespace

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

static Value toPointer(Builder &b, Value address) {
  return LLVM::IntToPtrOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                  address, nullptr);
}

template <auto Method>
Value Host::call(Builder &b, llvm::ArrayRef<Value> arguments) {
  auto *function = []<typename... Words>(Word (Host::*)(Words...)) {
    return +[](Host *host, Words... words) {
      return (host->*Method)(words...);
    };
  }(Method);
  llvm::SmallVector<Value> operands = {
      toPointer(b, b.i64(reinterpret_cast<uintptr_t>(function))),
      b.i64(reinterpret_cast<uintptr_t>(this))};
  for (Value argument : arguments)
    operands.push_back(b.zext(argument, 64));
  llvm::SmallVector<mlir::Type> types(operands.size() - 1, b.getI64Type());
  return LLVM::CallOp::create(
             b, LLVM::LLVMFunctionType::get(b.getI64Type(), types), operands)
      .getResult();
}

static std::array<Value, 3> getPlace(Builder &b, Value handle) {
  if (auto resource =
          handle ? handle.getDefiningOp<nir::ResourceOp>() : nullptr)
    return {b.i32(resource.getSet()), b.i32(resource.getBinding()),
            resource.getIndex()};
  return {b.i32(0), b.i32(0), b.i32(0)};
}

Value Host::buildPointer(Builder &b, nir::AccessOpInterface access) {
  Value offset = nir::buildByteOffset(b, access);
  if (access.getAddress())
    offset = b.iadd(offset, access.getAddress());
  // Alignment is stated from the start of a buffer, which may lie anywhere.
  access.setAlign(1);
  auto [set, binding, element] = getPlace(b, access.getHandle());
  return toPointer(
      b,
      call<&Host::locate>(
          b, {b.i32(unsigned(access.getSpace())), set, binding, element, offset,
              b.i32(nir::getByteSize(access.getDataType())),
              b.boolean(has(access.getAccess(), nir::Access::Speculatable))}));
}

void Host::populatePatterns(mlir::RewritePatternSet &patterns) {
  nir::addExpansion<nir::BufferSizeOp>(
      patterns, "host-buffer-size", nir::always,
      [this](Builder &b, nir::BufferSizeOp op) {
        return b.zext(
            call<&Host::getBufferSize>(b, getPlace(b, op.getBuffer())), 32);
      });
  nir::addExpansion<nir::BarrierOp>(patterns, "host-barrier", nir::always,
                                    [this](Builder &b, nir::BarrierOp op) {
                                      if (op.getExecutionScope() >=
                                          nir::Scope::Workgroup)
                                        call<&Host::wait>(b);
                                      return Value();
                                    });
  nir::addExpansion<nir::SystemValueOp>(
      patterns, "host-system-value",
      [](nir::SystemValueOp op) {
        return llvm::is_contained({SystemValue::LocalInvocationId,
                                   SystemValue::WorkgroupId,
                                   SystemValue::NumWorkgroups},
                                  op.getKind());
      },
      [this](Builder &b, nir::SystemValueOp op) {
        llvm::SmallVector<Value, 3> axes;
        for (unsigned i = 0; i != nir::getNumElements(op.getType()); ++i)
          axes.push_back(
              b.zext(call<&Host::getSystemValue>(
                         b, {b.i32(unsigned(op.getKind())), b.i32(i)}),
                     32));
        return b.vec(axes);
      });
}

llvm::LogicalResult Host::convert(mlir::ModuleOp module) {
  module.walk([&](nir::ContinueOp op) {
    Builder b(op);
    call<&Host::countStep>(b);
  });
  nir::LLVMTarget target{
      .populatePatterns = std::bind_front(&Host::populatePatterns, this),
      .buildPointer = std::bind_front(&Host::buildPointer, this)};
  for (SystemValue kind :
       {SystemValue::WorkgroupSize, SystemValue::LocalInvocationIndex,
        SystemValue::GlobalInvocationId, SystemValue::DeviceIndex})
    target.lowering.derive(kind);
  return nir::convertToLLVM(module, target);
}

Error Host::compile(mlir::ModuleOp module) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto description = orc::JITTargetMachineBuilder::detectHost();
  if (!description)
    return description.takeError();
  auto machine = description->createTargetMachine();
  if (!machine)
    return machine.takeError();
  auto context = std::make_unique<llvm::LLVMContext>();
  auto code = ir3::exportToLLVM(module, *context, **machine,
                                llvm::CallingConv::C, "default<O1>");
  if (!code)
    return code.takeError();
  // The shader's own name might be that of a function of the C library.
  constexpr llvm::StringLiteral symbol = "nir.entry";
  (*code)->getFunction(info.entry)->setName(symbol);

  if (Error error = orc::LLJITBuilder().create().moveInto(jit))
    return error;
  if (Error error = jit->addIRModule({std::move(*code), std::move(context)}))
    return error;
  Expected<orc::ExecutorAddr> address = jit->lookup(symbol);
  if (!address)
    return address.takeError();
  entry = address->toPtr<void()>();
  return Error::success();
}

Expected<std::unique_ptr<Executor>>
ir3::exec::createHostExecutor(mlir::ModuleOp module, uint64_t stepLimit) {
  if (nir::getShaderInfo(module).stage != nir::Stage::Compute)
    return unsupported("draws at this level");
  if (!nir::getShaderInfo(module).workgroupSize[0])
    return unsupported("a workgroup size that is given at dispatch");
  nir::loadLLVMDialect(*module.getContext());
  if (failed(nir::prepareForLLVM(module)))
    return nullptr;
  auto host = std::make_unique<Host>(nir::getShaderInfo(module), stepLimit);
  if (failed(host->convert(module)))
    return nullptr;
  if (Error error = host->compile(module))
    return error;
  return host;
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

Host::Word Host::wait() { return swapcontext(&current->context, &scheduler); }

void Host::fail(const llvm::Twine &message) {
  fault = ("the compute shader " + message).str();
  wait();
}

Host::Word Host::countStep() {
  if (++numSteps > stepLimit)
    fail("has gone round its loops more than " + llvm::Twine(stepLimit) +
         " times");
  return 0;
}

const Descriptor *Host::find(Word set, Word binding, Word element,
                             bool mayFail) {
  const Descriptor *descriptor = resources->find(set, binding, element);
  if (!descriptor && !mayFail)
    fail("uses set " + llvm::Twine(set) + ", binding " + llvm::Twine(binding) +
         ", element " + llvm::Twine(element) + ", where nothing is bound");
  return descriptor;
}

Host::Word Host::locate(Word space, Word set, Word binding, Word element,
                        Word offset, Word size, Word mayFail) {
  uint8_t *bytes = nullptr;
  switch (Space(space)) {
  case Space::Function:
  case Space::Private:
    bytes = BufferRange{0, current->privateMemory}.at(offset, size);
    break;
  case Space::Workgroup:
    bytes = BufferRange{0, workgroupMemory}.at(offset, size);
    break;
  case Space::PushConstant:
    bytes = BufferRange{0, pushConstants}.at(offset, size);
    break;
  case Space::Constant:
    bytes = BufferRange{0, info.constantData}.at(offset, size);
    break;
  case Space::Uniform:
  case Space::Storage:
    if (const Descriptor *descriptor = find(set, binding, element, mayFail))
      bytes = descriptor->buffer.at(offset, size);
    break;
  case Space::Global:
    bytes = resources->memory->at(offset, size);
    if (!bytes && !mayFail)
      fail("reaches address 0x" + llvm::Twine::utohexstr(offset) +
           ", which is in no buffer");
    break;
  case Space::Generic:
    llvm_unreachable("no explicit access is generic");
  }
  nowhere = {};
  return reinterpret_cast<uintptr_t>(bytes ? bytes : nowhere.data());
}

Host::Word Host::getBufferSize(Word set, Word binding, Word element) {
  return find(set, binding, element, /*mayFail=*/false)->buffer.bytes.size();
}

Host::Word Host::getSystemValue(Word kind, Word axis) {
  if (SystemValue(kind) == SystemValue::LocalInvocationId)
    return current->id[axis];
  return (SystemValue(kind) == SystemValue::WorkgroupId ? groupId
                                                        : groupCount)[axis];
}

void Host::runWorkgroup() {
  // makecontext cannot pass a pointer.
  static thread_local Host *running;
  running = this;
  for (Invocation &invocation : invocations) {
    invocation.isDone = false;
    getcontext(&invocation.context);
    invocation.context.uc_stack.ss_sp = invocation.stack.get();
    invocation.context.uc_stack.ss_size = Invocation::stackSize;
    invocation.context.uc_link = &scheduler;
    makecontext(
        &invocation.context,
        [] {
          running->entry();
          running->current->isDone = true;
        },
        0);
  }

  numSteps = 0;
  while (fault.empty() &&
         !llvm::all_of(invocations, std::mem_fn(&Invocation::isDone))) {
    for (Invocation &invocation : invocations) {
      current = &invocation;
      if (!invocation.isDone && fault.empty())
        swapcontext(&scheduler, &invocation.context);
    }
  }
}

Error Host::dispatch(const Resources &bound, Triple count) {
  if (Error error = bound.getWorkgroupSize(info.workgroupSize).takeError())
    return error;
  resources = &bound;
  groupCount = count;
  pushConstants = bound.pushConstants;
  workgroupMemory.resize(
      std::max(info.workgroupMemorySize, bound.workgroupBytes));
  auto [width, height, depth] = info.workgroupSize;
  invocations.resize(size_t(width) * height * depth);
  for (uint32_t i = 0; i != invocations.size(); ++i) {
    invocations[i].id = {i % width, i / width % height, i / width / height};
    invocations[i].privateMemory.resize(info.privateSize);
  }

  fault.clear();
  auto &[x, y, z] = groupId;
  for (z = 0; z != count[2]; ++z)
    for (y = 0; y != count[1]; ++y)
      for (x = 0; x != count[0] && fault.empty(); ++x)
        runWorkgroup();
  return fault.empty() ? Error::success() : llvm::createStringError(fault);
}
