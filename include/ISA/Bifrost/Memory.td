//===- Memory.td - Bifrost's loads, stores and atomics --------------------===//
//
// a and b are the two words of an address, or an offset and the index of a
// uniform buffer.
//
//===----------------------------------------------------------------------===//

class Load<int width, int bits_, list<Item> lanes = []>
    : Send<"Load", "LOAD.i" # width, bits_, 2,
           [Table<"segment", 6, "-, none, wls, stream, ubo, -, -, tl">] # lanes,
           writes = !div(!add(width, 31), 32)>;

/// Fills more of the registers than it loads.
class Extending<int bits_, Item lanes>
    : Case<bits_, [lanes, Table<"extend", 9, "sext, zext">]>;

let summary = "Loads staging from (a, b)" in {
def : Load<8, 0, [OneOf<[
  Case<0x60000, [Table<"destLane", 9, "b0*, b1, b2, b3">]>,
  Extending<0x63400, Is<"destLane", "w0">>,
  Extending<0x63800, Table<"destLane", 10, "h0, h1">>,
  Extending<0x61400, Is<"destLane", "d0">>]>]>;
def : Load<16, 0, [OneOf<[
  Case<0x60800, [Table<"destLane", 9, "h0*, h1">]>,
  Extending<0x63000, Is<"destLane", "w0">>,
  Extending<0x61800, Is<"destLane", "d0">>]>]>;
def : Load<24, 0x65000>;
def : Load<32, 0, [OneOf<[
  Case<0x60c00>, Extending<0x61c00, Is<"destLane", "d0">>]>]>;
def : Load<48, 0x65200>;
def : Load<64, 0x60e00>;
def : Load<96, 0x65400>;
def : Load<128, 0x61000>;
}

class Store<int width, int bits_>
    : Send<"Store", "STORE.i" # width, bits_, 2,
           [Table<"segment", 6, "-, none, wls, stream, pos, vary, -, tl">],
           reads = !div(!add(width, 31), 32)>;

let summary = "Stores staging at (a, b)" in {
def : Store<8, 0x62000>;
def : Store<16, 0x62800>;
def : Store<24, 0x65800>;
def : Store<32, 0x62c00>;
def : Store<48, 0x65a00>;
def : Store<64, 0x62e00>;
def : Store<96, 0x65c00>;
def : Store<128, 0x61200>;
}

defvar segmentBase =
  [Table<"segment", 3, "-, -, wls, -, -, -, -, tl">, Bit<"preserveNull", 7>];
let summary = "An offset in a segment as an address: the low word in the FMA "
              "unit, the high word in the ADD unit" in
defm : Both<"SEG_ADD", 0x701500, 0x3d500, 1, segmentBase>;
let summary = "The reverse of SEG_ADD", evidence = "Unknown" in
defm : Both<"SEG_SUB", 0x701540, 0x3d540, 1, segmentBase>;

class Exchange<string mnemonic, int bits_, int reads, int writes>
    : Send<"Atomic", mnemonic, bits_, 2, [Table<"segment", 9, "none, wls">],
           reads, writes>;

let summary = "Exchanges staging with memory" in {
def : Exchange<"AXCHG.i32", 0x640c0, 1, 1>;
let evidence = "Unknown" in def : Exchange<"AXCHG.i64", 0x64100, 2, 2>;
}
let summary = "Exchanges the first value with memory if that is the second" in {
def : Exchange<"ACMPXCHG.i32", 0x644c0, 2, 1>;
let evidence = "Unknown" in def : Exchange<"ACMPXCHG.i64", 0x64500, 4, 2>;
}
let summary = "ACMPXCHG without a result", evidence = "Unknown" in {
def : Exchange<"ACMPSTORE.i32", 0x648c0, 2, 0>;
def : Exchange<"ACMPSTORE.i64", 0x64900, 4, 0>;
}

// The other atomics take both units. The FMA instruction has the operation.
let summary = "Sends its tuple's ATOM_C or ATOM_C1" in
def : Send<"Atomic", "ATOM_CX", 0xd7400, 3, [], Elsewhere, Elsewhere>;

defvar laterAtomics = "aadd, -, -, -, -, -, "
                      "asmin, asmax, aumin, aumax, aand, aor, axor";
def unitAtomics : Table<"atomicOp", 6, "ainc, adec, aumax1, asmax1, aor1">;

multiclass Atomics<string type, int bits_, int post, string operations> {
  let hasResult = 0,
      selectors = [NotPort2OrStage, NotPort2OrStage, NotStage] in {
  defvar operation = Table<"atomicOp", 9, operations>;
  let summary = "An atomic on (a, b) with c" in
  def : Fma<"ATOM_C" # type, bits_, 3, [operation]>;
  let summary = "An atomic on (a, b) with 1" in
  def : Fma<"ATOM_C1" # type, !or(bits_, 0x1e00), 2, [unitAtomics]>;
  let summary = "ATOM_C, with a result for ATOM_POST" in
  def : Fma<"ATOM_C_RETURN" # type, !or(bits_, 0x2000), 3, [operation]>;
  let summary = "ATOM_C1, with a result for ATOM_POST" in
  def : Fma<"ATOM_C1_RETURN" # type, !or(bits_, 0x3e00), 2, [unitAtomics]>;
  }
  let summary = "What this lane's atomic returns, from its staging a and b" in
  def : Fma<"ATOM_POST" # type, post, 2, [Table<"atomicOp", 6, operations>]>;
}

defm : Atomics<".i32", 0x2f4000, 0x6ee400, !strconcat("-, -, ", laterAtomics)>;
let evidence = "Unknown" in {
defvar wideAtomics = !strconcat("aaddu, aadds, ", laterAtomics);
defm : Atomics<".i64", 0x2f0000, 0x6ee000, wideAtomics>;
let summary = "A step of a 64-bit atomic" in
def : Fma<"ATOM_PRE.i64", 0x6ec000, 3, [Table<"atomicOp", 9, wideAtomics>]>;
}

let summary = "Reads a clock" in
def : Send<"Attribute", "LD_GCLK.u64", 0xd7806, 0,
           [Table<"clock", 0, "system_timestamp, cycle_counter">], writes = 2>;
