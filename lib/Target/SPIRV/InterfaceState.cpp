//===- InterfaceState.cpp - What follows from the declared interface ------===//
//
// Vulkan derives some state from the variables that an entry point statically
// uses, which are all that it lists, whether or not any code reaches them. So
// that state is set here, before specialization, dead code removal or linking
// can take a use away.
//
//===----------------------------------------------------------------------===//

#include "Importer.h"

using namespace ir3::spirv;
using spv::BuiltIn;

/// Calls `visit` for `variable`, and for each member of it if it is a block.
static void forEachDeclaration(
    Importer &in, const Variable &variable,
    llvm::function_ref<void(const Decorations &, const ValueType &)> visit) {
  visit(in.binary.getDecorations(variable.id), *variable.type);
  for (const ValueType::Member &member : variable.type->withoutArrays().members)
    if (in.spend(1))
      visit(*member.decorations, *member.type);
}

static bool isBuiltIn(const Decorations &decorations, BuiltIn builtIn) {
  return decorations.get(Decoration::BuiltIn) == uint32_t(builtIn);
}

static void findSampleShading(Importer &in, const Variable &input) {
  forEachDeclaration(in, input,
                     [&](const Decorations &decorations, const ValueType &) {
                       in.info.sampleShading |=
                           decorations.has(Decoration::Sample) ||
                           isBuiltIn(decorations, BuiltIn::SampleId) ||
                           isBuiltIn(decorations, BuiltIn::SamplePosition);
                     });
}

/// Cull distances lie after the clip distances, so the number of those matters
/// even to a shader that touches none. A stage's outputs decide if it has any.
static void findClipDistances(Importer &in, const Variable &variable) {
  forEachDeclaration(
      in, variable, [&](const Decorations &decorations, const ValueType &type) {
        if (!isBuiltIn(decorations, BuiltIn::ClipDistance) ||
            type.kind != ValueType::Array)
          return;
        uint32_t length = type.element->kind == ValueType::Array
                              ? type.element->length
                              : type.length;
        // glslang puts one in every gl_PerVertex, but omits the capability.
        bool isInput = variable.storage == StorageClass::Input;
        bool isMeant =
            in.declares(Capability::ClipDistance) || (isInput && length > 1);
        if (isMeant && (!isInput || !in.info.clipDistances) &&
            in.binary.checkLimit(length, 8,
                                 "the number of clip or cull distances"))
          in.info.clipDistances = length;
      });
}

void ir3::spirv::addToInterface(Importer &in, Variable &variable) {
  bool isInput = variable.storage == StorageClass::Input;
  if (std::exchange(variable.isInInterface, true) ||
      (!isInput && variable.storage != StorageClass::Output))
    return;
  if (isInput && in.info.stage == nir::Stage::Fragment)
    findSampleShading(in, variable);
  if (in.declares(Capability::CullDistance))
    findClipDistances(in, variable);
}

void ir3::spirv::importInterfaceState(Importer &in, Instruction entryPoint) {
  unsigned firstId = 3 + entryPoint.text(3).size() / 4 + 1;
  llvm::DenseSet<uint64_t> listed;
  listed.insert_range(entryPoint.from(firstId));
  for (Variable *variable : in.variables) {
    if (!listed.contains(variable->id))
      continue;
    in.binary.current = in.binary.getDefinition(variable->id);
    addToInterface(in, *variable);
  }
}
