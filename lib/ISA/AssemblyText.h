//===- AssemblyText.h - What the assemblers do alike with their input -----===//

#ifndef IR3_LIB_ISA_ASSEMBLYTEXT_H
#define IR3_LIB_ISA_ASSEMBLYTEXT_H

#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace ir3 {

/// Drops a byte order mark, and refuses what is plainly not text.
inline llvm::Error cleanAssembly(llvm::StringRef &text, llvm::StringRef name) {
  text.consume_front("\xEF\xBB\xBF");
  if (text.contains('\0'))
    return llvm::createStringError(
        name + ": error: expected assembly in UTF-8, but the file holds zero "
               "bytes");
  return llvm::Error::success();
}

/// "NAME:LINE:COLUMN: error: MESSAGE", and then the line and a caret.
inline llvm::Error errorAt(const char *position, const llvm::Twine &message,
                           llvm::StringRef text, llvm::StringRef name) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(text, name, false), {});
  std::string result;
  llvm::raw_string_ostream os(result);
  sources.PrintMessage(os, llvm::SMLoc::getFromPointer(position),
                       llvm::SourceMgr::DK_Error, message, {}, {}, false);
  return llvm::createStringError(llvm::StringRef(result).rtrim());
}

} // namespace ir3

#endif // IR3_LIB_ISA_ASSEMBLYTEXT_H
