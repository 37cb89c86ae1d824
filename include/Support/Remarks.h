//===- Remarks.h - Tell a shader's author what was missed -------*- C++ -*-===//
//
// A pass says why it left something slow, at the place where it decides so:
//
//   if (wantsRemarks(load))
//     emitRemark(load.getLoc())
//         << "this load is slow, because " << describeLine(store.getLoc())
//         << " writes its buffer";
//
// A remark is one sentence in the terms of the source, about something that the
// author can change. A report collects them, and merges those that are equal.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_REMARKS_H
#define IR3_SUPPORT_REMARKS_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Path.h"

namespace ir3 {

/// Passes emit remarks only within a module that has this attribute.
inline constexpr llvm::StringLiteral remarksAttrName = "nir.remarks";

inline bool wantsRemarks(mlir::Operation *op) {
  while (op->getParentOp() && !llvm::isa<mlir::ModuleOp>(op))
    op = op->getParentOp();
  return op->hasAttr(remarksAttrName);
}

/// Leaves with `op` the reason why a pass kept it, in place of any earlier one.
/// This is for a decision that a later pass may reverse: it becomes a remark
/// only if the op is still there in the end.
inline void noteDecision(mlir::Operation *op, const llvm::Twine &reason) {
  if (!wantsRemarks(op))
    return;
  // Other ops may be given this location, so it says what kind it is about.
  mlir::MLIRContext *context = op->getContext();
  mlir::NamedAttribute note(op->getName().getIdentifier(),
                            mlir::StringAttr::get(context, reason));
  op->setLoc(mlir::FusedLoc::get(context, {op->getLoc()},
                                 mlir::DictionaryAttr::get(context, note)));
}

/// The reason that was last noted for `op`, or nothing.
inline llvm::StringRef getDecision(mlir::Operation *op) {
  auto noted =
      op->getLoc()->findInstanceOf<mlir::FusedLocWith<mlir::DictionaryAttr>>();
  auto reason = noted ? noted.getMetadata().getAs<mlir::StringAttr>(
                            op->getName().getIdentifier())
                      : nullptr;
  return reason ? reason.getValue() : "";
}

/// The source's iterations that one trip of `loop` does.
inline unsigned getCopies(mlir::Operation *loop) {
  auto noted =
      loop->getLoc()->findInstanceOf<mlir::FusedLocWith<mlir::IntegerAttr>>();
  return noted ? noted.getMetadata().getInt() : 1;
}

/// Says that the body of `loop` has been replaced by this many copies of it.
inline void noteCopies(mlir::Operation *loop, unsigned copies) {
  if (!wantsRemarks(loop))
    return;
  mlir::MLIRContext *context = loop->getContext();
  auto total = mlir::IntegerAttr::get(mlir::IndexType::get(context),
                                      int64_t(copies) * getCopies(loop));
  loop->setLoc(mlir::FusedLoc::get(context, {loop->getLoc()}, total));
}

/// "line 12", or "another place" without debug information.
inline std::string describeLine(mlir::Location location) {
  auto place = location->findInstanceOf<mlir::FileLineColRange>();
  if (!place || !place.getStartLine())
    return "another place";
  return "line " + std::to_string(place.getStartLine());
}

/// The same for a message that stands at `from`: "common.h:12" if that is in
/// another file.
inline std::string describeLine(mlir::Location location, mlir::Location from) {
  auto place = location->findInstanceOf<mlir::FileLineColRange>();
  auto own = from->findInstanceOf<mlir::FileLineColRange>();
  if (!place || !own || !place.getStartLine() ||
      place.getFilename() == own.getFilename())
    return describeLine(location);
  return llvm::sys::path::filename(place.getFilename().getValue()).str() + ":" +
         std::to_string(place.getStartLine());
}

/// The name that the source gives to what is defined at `location`, in quotes,
/// or else `otherwise`.
inline std::string describeName(mlir::Location location,
                                llvm::StringRef otherwise) {
  auto named = location->findInstanceOf<mlir::NameLoc>();
  return named ? "'" + named.getName().str() + "'" : otherwise.str();
}

} // namespace ir3

#endif // IR3_SUPPORT_REMARKS_H
