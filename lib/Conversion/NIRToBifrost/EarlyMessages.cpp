//===- EarlyMessages.cpp - VAR_TEX, and messages sent before launch -------===//
//
// Every message costs a clause. Two things save some in a fragment shader: a
// sample straight at a varying is one message, VAR_TEX, instead of two; and
// architecture 7 can send two messages before the shader starts. Both are
// decided ahead of selection, because they need the smallest table indices.
//
// Mesa does the same after selection, in bi_opt_message_preload.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

static constexpr unsigned numPreloads = 2, registersPerPreload = 4;
/// The indices that fit VAR_TEX, and the varyings that fit a preload.
static constexpr unsigned numFusedVaryings = 8, numFusedTextures = 4;
static constexpr unsigned numPreloadedVaryings = 20;
/// With more samples at one varying, dual TEXCs take fewer messages.
static constexpr unsigned maxFusedSamples = 2;

namespace {
struct Candidate {
  Operation *op;
  MessagePreload message;
};
} // namespace

static bool isElement(Value value, Value vector, unsigned index) {
  auto extract = value.getDefiningOp<nir::ExtractOp>();
  return extract && extract.getVector() == vector &&
         extract.getIndex() == index;
}

static bool isAtVarying(nir::TexOp tex, nir::LoadInputOp load) {
  auto coord = tex.getCoord().getDefiningOp<nir::VecOp>();
  return isPlainSample(tex, nir::Dim::Dim2d) &&
         (tex.getCoord() == load.getResult() ||
          (coord && isElement(coord.getOperand(0), load, 0) &&
           isElement(coord.getOperand(1), load, 1)));
}

/// Makes VAR_TEXs of the samples at `load`, if it then has no other use.
static bool fuse(Selector &s, nir::LoadInputOp load,
                 ArrayRef<nir::TexOp> samples,
                 SmallVector<Candidate> &candidates) {
  if (s.info.fragment.perSample || getSampling(s, load) != Sample::Center ||
      load.getInterpolation() != nir::Interpolation::Smooth ||
      load.getComponent() || getWidth(load) != 32 ||
      s.info.varyings.size() >= numFusedVaryings)
    return false;
  llvm::SmallPtrSet<Operation *, 4> found;
  if (!forEachSampleAt(load, [&](nir::TexOp tex) { found.insert(tex); }) ||
      found.empty() || found.size() > maxFusedSamples)
    return false;
  // The order of uses does not survive printing, so it must not matter.
  auto users = llvm::filter_to_vector(
      samples, [&](nir::TexOp tex) { return found.contains(tex); });
  if (!llvm::all_of(users, [&](nir::TexOp tex) {
        return isAtVarying(tex, load) &&
               getPairIndex(s, tex).value_or(-1) < numFusedTextures;
      }))
    return false;

  unsigned varying = declareVarying(s, describeVarying(load));
  for (nir::TexOp tex : users) {
    s.getState<EarlyMessages>().varyingOf[tex] = varying;
    // The texture of a sample under a branch may be unbound.
    if (tex->getParentOp() == s.function)
      candidates.push_back({tex,
                            {.varying = varying,
                             .fp16 = getWidth(tex) == 16,
                             .texture = getPairIndex(s, tex),
                             .zeroLod = !tex.takesDerivatives()}});
  }
  return true;
}

/// Whether the first element of `value` is, as it is, that of a colour.
static bool isColor(Value value) {
  return llvm::any_of(value.getUses(), [](mlir::OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto extract = llvm::dyn_cast<nir::ExtractOp>(user))
      return extract.getIndex() == 0 && isColor(extract);
    if (llvm::isa<nir::VecOp>(user))
      return use.getOperandNumber() == 0 && isColor(user->getResult(0));
    auto store = llvm::dyn_cast<nir::StoreOutputOp>(user);
    return store && store.getBuiltin() == nir::Builtin::None;
  });
}

static void preload(Selector &s, const Candidate &candidate) {
  auto &messages = s.info.fragment.messagePreloads;
  const MessagePreload &message = candidate.message;
  Values &run = s.getState<EarlyMessages>().preloaded[candidate.op];
  for (unsigned index : llvm::seq(message.fp16 ? (message.components + 1) / 2
                                               : message.components))
    run.push_back(s.preload(registersPerPreload * messages.size() + index));
  messages.push_back(message);
  s.info.fragment.needsHelpers |= message.texture && !message.zeroLod;
}

void planEarlyMessages(Selector &s, ArrayRef<nir::LoadInputOp> loads,
                       ArrayRef<nir::TexOp> samples) {
  SmallVector<Candidate> candidates;
  // What always runs comes first.
  SmallVector<nir::LoadInputOp> plain, conditional;
  for (nir::LoadInputOp load : loads)
    if (!fuse(s, load, samples, candidates))
      (load->getParentOp() == s.function ? plain : conditional).push_back(load);
  plain.append(conditional);
  if (!s.gpu.hasMessagePreload)
    return;

  Sample shaded = s.info.fragment.perSample ? Sample::Sample : Sample::Center;
  for (nir::LoadInputOp load : plain) {
    if (candidates.size() >= numPreloads)
      break;
    if (load.getAt() || load->use_empty() || getSampling(s, load) != shaded)
      continue;
    VaryingSlot slot = describeVarying(load);
    if (unsigned index = declareVarying(s, slot); index < numPreloadedVaryings)
      candidates.push_back({load,
                            {index, slot.components,
                             getWidth(load) == 16 && !slot.noPerspective}});
  }
  // BLEND wants its colour where the first message leaves it.
  if (candidates.size() >= 2 && isColor(candidates[1].op->getResult(0)) &&
      !isColor(candidates[0].op->getResult(0)))
    std::swap(candidates[0], candidates[1]);
  for (const Candidate &candidate :
       ArrayRef(candidates).take_front(numPreloads))
    preload(s, candidate);
}

} // namespace ir3::bifrost
