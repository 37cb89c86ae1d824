//===- Base.td - What a record says about a Bifrost instruction -----------===//
//
// A record is one unit's form of one opcode: a word of 23 bits in the FMA unit,
// or 20 in the ADD unit. Each source takes three bits of it. The layout puts
// the modifiers in others, and the rest are fixed.
//
// One layout serves both to encode and to decode. It also says what can be
// encoded at all: a modifier that it does not name must be zero. Modifiers
// print in the order in which it first names them.
//
//===----------------------------------------------------------------------===//

include "ISA/Bifrost/Modifiers.td"

//
// Layouts
//

class Item;

/// The bits from `start` on hold the number of the row that matches `fields`.
/// Commas part the rows, and a row has a value for each field: a word of a
/// choice, or 0 or 1 for a flag. In addition,
///
///   -        is a number that is reserved;
///   h01*     marks the default, which does not print;
///   x | y    gives a number several meanings, and it decodes as the first;
///   <, >=    and the like, at the end, compare the bits of sources 0 and 1.
class Table<string fields_, int start_, string rows_> : Item {
  string fields = fields_;
  int start = start_;
  string rows = rows_;
}

class Bit<string flag, int start> : Table<flag, start, "0, 1">;
class ClearBit<string flag, int start> : Table<flag, start, "1, 0">;
/// A condition that takes no bits.
class Is<string fields, string row> : Table<fields, 0, row>;
/// An immediate below `limit`.
class Number<string name, int start, int limit>
    : Table<name, start, !interleave(!range(limit), ", ")>;

/// Sets `bits` as well, and lays out `items`.
class Case<int bits_, list<Item> items_ = []> {
  int fixed = bits_;
  list<Item> items = items_;
  bit alias = 0;
}
/// Bits that decode as something else with the same effect.
class Alias<int bits_, list<Item> items = []> : Case<bits_, items> {
  let alias = 1;
}
/// The first case that can hold the modifiers.
class OneOf<list<Case> cases_> : Item { list<Case> cases = cases_; }

/// Only names fields, to print them in this order.
class Order<string fields_> : Item { string fields = fields_; }
/// A modifier that the instruction accepts and has no bits for.
class Note<string name_> : Item { string name = name_; }

// The usual fields. `source` is the number of a source.
class Abs<int source, int start> : Bit<"abs" # source, start>;
class Neg<int source, int start> : Bit<"neg" # source, start>;
class Lanes<int source, int start, string rows>
    : Table<"swizzle" # source, start, rows>;
class Half<int source, int start> : Lanes<source, start, "h0*, h1">;
class Byte<int source, int start> : Lanes<source, start, "b0*, b1, b2, b3">;
class EvenByte<int source, int start> : Lanes<source, start, "b0*, b2">;
class Halves<int source, int start>
    : Lanes<source, start, "h00, h10, h01*, h11">;
class SwapHalves<int source, int start> : Lanes<source, start, "h01*, h10">;
/// A float of 32 bits, or either half as one of 16.
class Widen<int source, int start> : Lanes<source, start, "-, none, h0, h1">;
class Rounding<int start> : Table<"round", start, "none, rtp, rtn, rtz">;
class Clamping<int start>
    : Table<"clamp", start, "none, clamp_0_inf, clamp_m1_1, clamp_0_1">;

//
// Instructions
//

// The values that a source's three bits may take, one to a bit. Route, in
// Opcode.h, numbers them.
defvar AnySource = 0xff;
defvar NotPort2 = 0xfb;
defvar NotStage = 0xf7;
defvar NotPort2OrStage = 0xf3;
defvar OnlyPorts = 0x07;
defvar OnlyStage = 0x08;

// Counts of staging registers that are not numbers.
defvar ByFormat = -1;  // vectorSize components of registerFormat.
defvar Elsewhere = -2; // The instruction does not say.

class Form<string unit_, string mnemonic_, int bits_, int numSources_,
           list<Item> layout_> {
  string unit = unit_;
  string mnemonic = mnemonic_;
  int fixed = bits_;
  int numSources = numSources_;
  list<Item> layout = layout_ # [Note<"flushToZero">];

  list<int> sourceBits = [0, 3, 6, 9];
  list<int> selectors = ?;
  /// The encoder may exchange sources 0 and 1, and mirror the condition.
  bit commutes = 0;
  /// It may exchange sources 2 and 3, to turn `ne` into `eq`.
  bit selects = 0;
  /// For each source of an ADD form, the swizzles that it may apply to `t` on
  /// GPUs that limit them. "none" is the default swizzle, and "" is no limit.
  list<string> stageSwizzles = [];

  // Both forms of an opcode must agree on the rest.
  string summary = ?;
  string evidence = "Proven";
  bit hasResult = 1;
  bit last = 0;
  bit isBranch = 0;
  string message = "None";
  int stagingReads = 0;
  int stagingWrites = 0;
}

class Fma<string mnemonic, int bits_, int numSources, list<Item> layout = []>
    : Form<"FMA", mnemonic, bits_, numSources, layout> {
  let selectors = [NotPort2, NotPort2, AnySource, AnySource];
}

class Add<string mnemonic, int bits_, int numSources, list<Item> layout = []>
    : Form<"ADD", mnemonic, bits_, numSources, layout> {
  let selectors = [AnySource, AnySource, AnySource];
}

/// Forms that differ only in their fixed bits.
multiclass Both<string mnemonic, int fma, int add, int numSources,
                list<Item> layout = []> {
  def : Fma<mnemonic, fma, numSources, layout>;
  def : Add<mnemonic, add, numSources, layout>;
}

/// Asks a unit outside the core for something, which arrives in staging
/// registers after the clause has ended.
class Send<string message_, string mnemonic, int bits_, int numSources,
           list<Item> layout = [], int reads = 0, int writes = 0>
    : Add<mnemonic, bits_, numSources, layout> {
  let message = message_;
  let hasResult = 0;
  let stagingReads = reads;
  let stagingWrites = writes;
}
