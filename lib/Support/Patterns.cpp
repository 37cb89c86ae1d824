//===- Patterns.cpp - Name patterns, and find those for an op -------------===//

#include "Support/Patterns.h"

using namespace mlir;
using namespace ir3;

void PatternName::attachTo(Pattern &pattern) const {
  pattern.setDebugName(text);
  if (MLIRContext *context = pattern.getContext(); context->hasActionHandler())
    pattern.addDebugLabels(
        StringAttr::get(context, describe(true).place).getValue());
}

PatternTable::PatternTable(RewritePatternSet &&patterns, bool areOptional)
    : owned(std::make_shared<decltype(owned)::element_type>(
          std::move(patterns.getNativePatterns()))),
      areOptional(areOptional) {
  if (ModuleOp module = patterns.getPDLPatterns().getModule())
    emitError(module.getLoc(), "PDL patterns need one of MLIR's drivers");
  roots.reserve(owned->size());
  for (const std::unique_ptr<RewritePattern> &pattern : *owned) {
    std::optional<OperationName> root = pattern->getRootKind();
    roots.push_back(root ? root->getAsOpaquePointer() : nullptr);
    // MLIR names the patterns that are classes, but not those that are
    // functions.
    if (pattern->getDebugName().empty())
      pattern->setDebugName(root ? root->getStringRef() : "unnamed");
  }
}

/// For a pattern on a trait, an interface or any op.
static bool covers(const Pattern &pattern, OperationName name) {
  if (std::optional<TypeID> trait = pattern.getRootTraitID())
    return name.hasTrait(*trait);
  std::optional<TypeID> interface = pattern.getRootInterfaceID();
  return !interface || name.hasInterface(*interface);
}

const PatternTable::List &PatternTable::collect(OperationName name) {
  List &list = byName[name];
  auto add = [&](const RewritePattern *pattern) {
    auto comesFirst = [&](const RewritePattern *other) {
      return other->getBenefit() >= pattern->getBenefit();
    };
    if (!pattern->getBenefit().isImpossibleToMatch())
      list.insert(llvm::partition_point(list, comesFirst), pattern);
  };
  for (auto [root, pattern] : llvm::zip_first(roots, *owned))
    if (root == name.getAsOpaquePointer() || (!root && covers(*pattern, name)))
      add(pattern.get());
  return list;
}

LogicalResult ir3::emitEndlessRewriting(Location location,
                                        const Pattern &last) {
  return emitError(location)
         << "rewriting does not end; does the pattern '" << last.getDebugName()
         << "' match what it builds?";
}
