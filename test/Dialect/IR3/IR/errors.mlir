// RUN: ir3-opt %s --split-input-file --verify-diagnostics

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{source 1 is missing}}
  %a = ir3.add.u(%x) -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{source 0 cannot have 2 values}}
  %a = ir3.not.b([%x, %x]) -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{source 0 has a modifier that its slot lacks}}
  %a = ir3.ldp(neg %x) -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{source 0 must be a predicate}}
  ir3.kill(%x)
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{source 1 must be an immediate}}
  %a = ir3.ldp(%x, %x) -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{needs 2 results, not 1}}
  %a = ir3.ldp(%x) <count = 2> -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{needs consecutive results of one kind}}
  %a:2 = ir3.ldp(%x) <count = 2> -> r0.x, r0.z
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{cannot write pred}}
  %a = ir3.rcp(%x) -> pred
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{has no field 'cond'}}
  %a = ir3.not.b(%x) <cond = eq> -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{an instruction has no field 'fast'}}
  %a = ir3.not.b(%x) <fast> -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{needs an 'index' exactly if an operand is 'indexed'}}
  %a = ir3.mov(indexed [%x, %x]) -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{can write only an 'ir3.cell' in place}}
  ir3.mov(%x) tied(%x)
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{must be 'full' or 'half'}}
  %a = ir3.imm 1 -> shared
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{must give shared registers}}
  %a = ir3.cell -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{must be a general or shared register}}
  %a = ir3.undef -> pred
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{needs 3 results}}
  %a = ir3.input system "local-invocation-id" -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{names a prefetch that the record lacks}}
  %a = ir3.input prefetch 0 -> full
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{branch has 1 operands for successor #0, but target block has 0}}
  ir3.goto ^next(%x)
^next:
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{cannot pass '!ir3.full' as '!ir3.half'}}
  ir3.goto ^next(%x)
^next(%h: !ir3.half):
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{needs predicates as conditions}}
  ir3.branch if(%x) ^next, ^next
^next:
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{in phase 'selected' is the wrong form of control flow}}
  ir3.edges [^next]
^next:
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{'ir3.exit' must end the last block and no other}}
  ir3.exit
^next:
  ir3.exit
}

// -----

ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  // expected-error @+1 {{has 1 runs, which does not match the record's outputs}}
  ir3.exit [%x]
}

// -----

ir3.shader allocated {
  // expected-error @+1 {{in phase 'allocated' needs a register for its result}}
  %x = ir3.input attribute 0 -> full
  ir3.exit
}

// -----

// expected-error @+1 {{at info.a_key_too_long_to_be_stored_in_place}}
ir3.shader selected info {a_key_too_long_to_be_stored_in_place = 1} {
  ir3.exit
}

// -----

// expected-error @+1 {{too large for a float of 16 bits}}
%x = ir3.imm 70000.0 -> half

// -----

// expected-error @+1 {{expected an integer or a float, with no type}}
%x = ir3.imm 1.0 : f16 -> full
