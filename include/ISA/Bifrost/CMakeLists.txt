ir3_tablegen(IR3BifrostISAGenerated ir3-tblgen Instructions.td
  Modifiers.inc --gen-bifrost-modifiers
  Opcodes.inc --gen-bifrost-opcodes
  Tables.inc --gen-bifrost-tables)
