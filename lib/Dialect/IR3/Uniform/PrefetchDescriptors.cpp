//===- PrefetchDescriptors.cpp - Warm the descriptor caches ---------------===//
//
// An access through a bindless descriptor first waits for the descriptor. A
// `sam`, `ldc` or `resinfo.b` that discards its result fetches only that, so
// the preamble can take the miss for the whole draw.
//
// Requires: phase `selected`. It should precede `ir3-prefetch-textures`, whose
//           samples gain from an early preamble too.
// Ensures:  each descriptor fetched is one that the driver must have written.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Uniform/Passes.h"
#include "Dialect/IR3/Utils/ConstFile.h"
#include "Dialect/IR3/Utils/Descriptors.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_PREFETCHDESCRIPTORSPASS
#include "Dialect/IR3/Uniform/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using adreno::Opcode;
using adreno::Role;
using mlir::Value;

/// Descriptors of each kind, beyond which they would evict one another.
static constexpr unsigned cacheSize = 32;

namespace {
class Prefetcher {
public:
  explicit Prefetcher(ShaderOp shader) : shader(shader) {}

  void run();

private:
  bool admit(const NamedDescriptors &descriptors);

  ShaderOp shader;
  llvm::SmallVector<DescriptorSlot, cacheSize> resources, samplers;
};
} // namespace

/// What can be fetched without a general register, which an early preamble
/// lacks.
static std::optional<NamedDescriptors> getFetchable(InstOp inst) {
  constexpr uint32_t numImmediateSlots = 256;
  std::optional<NamedDescriptors> found =
      inst.fields().bindless ? getNamedDescriptors(inst) : std::nullopt;
  if (!found || found->resource.index >= numImmediateSlots)
    return std::nullopt;
  if (inst.getRun(*inst.getInfo().slotOf(Role::Descriptor)).size() == 2)
    found->sampler.reset();
  return found;
}

/// Notes the descriptors as fetched, if one is new and the caches have room.
bool Prefetcher::admit(const NamedDescriptors &descriptors) {
  bool newResource = !llvm::is_contained(resources, descriptors.resource);
  bool newSampler = descriptors.sampler &&
                    !llvm::is_contained(samplers, *descriptors.sampler);
  if (resources.size() + newResource > cacheSize ||
      samplers.size() + newSampler > cacheSize)
    return false;
  if (newResource)
    resources.push_back(descriptors.resource);
  if (newSampler)
    samplers.push_back(*descriptors.sampler);
  return newResource || newSampler;
}

static void emitPrefetch(Builder &b, InstOp user,
                         const NamedDescriptors &descriptors) {
  b.loc = user.getLoc();
  auto [set, slot] = descriptors.resource;
  InstDesc desc = {.fields = {.bindless = true, .base = uint8_t(set)},
                   .speculatable = true};
  if (user.getOpcode() == Opcode::Ldc) {
    b.create(Opcode::Ldc, {}, {b.imm(0), Source(), b.imm(slot)}, desc);
    return;
  }
  if (!descriptors.sampler) {
    b.create(Opcode::ResinfoB, {}, Source(b.imm(slot)), desc);
    return;
  }

  // The slots are named as the user names them.
  auto copy = [&](Role role) {
    Value source = user.getSource(role);
    if (source && role == Role::A1)
      source = source.getDefiningOp()->getOperand(0);
    return source ? b.imm(*getImmediate(source), role == Role::A1) : Value();
  };
  Value texture = copy(Role::Descriptor), sampler = copy(Role::Sampler);
  Value a1 = copy(Role::A1);
  if (a1)
    a1 = b.mov(a1, Register::a1());
  desc.fields.type = adreno::Type::F32;
  desc.fields.writeMask = 0xf;
  llvm::SmallVector<Value, 2> anywhere;
  for (unsigned index : {0, 1})
    anywhere.push_back(
        b.undef(Register::shared().withId(adreno::reg::firstShared + index)));
  b.create(Opcode::Sam, {}, {anywhere, Source(), texture, sampler, a1}, desc);
}

void Prefetcher::run() {
  // What the preamble uses by itself is in the cache already.
  for (InstOp inst : shader.getPreamble().getOps<InstOp>())
    if (std::optional<NamedDescriptors> descriptors = getFetchable(inst))
      admit(*descriptors);

  // An early preamble runs even if no invocation does, so it is not enough that
  // each would use the descriptor.
  for (InstOp inst : shader.getBody().getOps<InstOp>()) {
    std::optional<NamedDescriptors> descriptors = getFetchable(inst);
    if (descriptors && areAlwaysValid(*descriptors, shader.getInfo()) &&
        admit(*descriptors))
      extendPreamble(shader,
                     [&](Builder &b) { emitPrefetch(b, inst, *descriptors); });
  }
}

namespace {
struct PrefetchDescriptors
    : ShaderPass<impl::PrefetchDescriptorsPassBase<PrefetchDescriptors>,
                 Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    if (target.gpu.hasDescriptorPrefetch && target.gpu.hasPreamble &&
        !target.options.noDescPrefetch && !target.options.noPreamble)
      Prefetcher(shader).run();
    return mlir::success();
  }
};
} // namespace
