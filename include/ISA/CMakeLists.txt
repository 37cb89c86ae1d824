ir3_tablegen(IR3ISAGenerated ir3-tblgen Instructions.td
  Opcodes.inc --gen-opcodes
  OpcodeInfos.inc --gen-opcode-infos
  Layouts.inc --gen-layouts
  Syntaxes.inc --gen-syntaxes)

ir3_add_subdirectories()
