ir3_add_executable(ir3-tblgen
  Bifrost/Fields.cpp
  Bifrost/Forms.cpp
  Layouts.cpp
  Opcodes.cpp
  Reference.cpp
  Syntaxes.cpp
  ir3-tblgen.cpp

  PCH LLVM
  LINK LLVMTableGen)
