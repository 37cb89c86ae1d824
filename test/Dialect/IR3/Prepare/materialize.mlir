// RUN: ir3-opt %s --split-input-file --ir3-materialize | FileCheck %s

// CHECK-LABEL: ir3.shader materialized
// CHECK:      %[[X:.+]] = ir3.input
// CHECK:      %[[C:.+]] = ir3.const
// CHECK:      %[[BIG:.+]] = ir3.imm
// CHECK-NEXT: %[[SUM:.+]] = ir3.add.u(%[[X]], %[[C]])
// CHECK-NEXT: %[[MOVED:.+]] = ir3.mov(%[[BIG]])
// CHECK-NEXT: %[[A:.+]] = ir3.add.u(%[[SUM]], %[[MOVED]])
// CHECK-NEXT: ir3.xor.b(%[[A]], %[[MOVED]])
ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  %c = ir3.const c0.x -> full
  %big = ir3.imm 0x12345 -> full
  %sum = ir3.add.u(%x, %c) -> full
  %a = ir3.add.u(%sum, %big) -> full
  %b = ir3.xor.b(%a, %big) -> full
  ir3.exit
}

// -----

// Two loads share one copy of their base. A value cannot be twice in a run.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      %[[X:.+]] = ir3.input
// CHECK:      %[[LO:.+]] = ir3.mov
// CHECK-NEXT: %[[HI:.+]] = ir3.mov
// CHECK-NEXT: ir3.ldg([%[[LO]], %[[HI]]]
// CHECK-NEXT: ir3.ldg([%[[LO]], %[[HI]]]
// CHECK-NEXT: %[[COPY:.+]] = ir3.mov(%[[X]])
// CHECK-NEXT: ir3.ldg([%[[X]], %[[COPY]]]
ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  %lo = ir3.const c0.x -> full
  %hi = ir3.const c0.y -> full
  %a = ir3.ldg([%lo, %hi]) -> full
  %b = ir3.ldg([%lo, %hi]) -> full
  %c = ir3.ldg([%x, %x]) -> full
  ir3.exit
}

// -----

// The critical edge gets a block.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      ir3.branch if(%{{.+}}:pred) ^[[THEN:bb.]], ^[[SPLIT:bb.]]{{$}}
// CHECK-NEXT: ^[[SPLIT]]:
// CHECK-NEXT: ir3.goto ^[[JOIN:bb.]](
// CHECK-NEXT: ^[[THEN]]:
// CHECK:      ir3.goto ^[[JOIN]](
ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  %p = ir3.cmps.s(%x, %x) -> pred
  ir3.branch if(%p:pred) ^then, ^join(%x)
^then:
  %y = ir3.not.b(%x) -> full
  ir3.goto ^join(%y)
^join(%z: !ir3.full):
  ir3.stp(%z, _, %z)
  ir3.exit
}

// -----

// A lane that is killed before a loop leaves; one killed after the last need not.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      ir3.kill(%[[P:.+]]:pred)
// CHECK-NEXT: ir3.branch if(%[[P]]:pred)
// CHECK:      ir3.kill(%[[P]]:pred) <terminates>
// CHECK-NEXT: ir3.goto
ir3.shader selected info {stage = "fragment"} {
  %x = ir3.input attribute 0 -> full
  %p = ir3.cmps.s(%x, %x) -> pred
  ir3.kill(%p:pred) <terminates>
  ir3.goto ^loop
^loop:
  ir3.branch if(%p:pred) ^loop, ^done
^done:
  ir3.kill(%p:pred) <terminates>
  ir3.exit
}

// -----

// Runs that differ only in their last value share nothing. If they shared a
// place, the second would have to wait until the first had been read.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      %[[IN:.+]]:2 = ir3.input
// CHECK:      ir3.sam([%[[IN]]#0, %[[IN]]#1, %{{.+}}]
// CHECK-NEXT: %[[U:.+]] = ir3.mov(%[[IN]]#0)
// CHECK-NEXT: %[[V:.+]] = ir3.mov(%[[IN]]#1)
// CHECK-NEXT: %[[LAYER:.+]] = ir3.mov
// CHECK-NEXT: ir3.sam([%[[U]], %[[V]], %[[LAYER]]]
ir3.shader selected {
  %in:2 = ir3.input attribute 0 -> full, full
  %zero = ir3.imm 0 -> full
  %one = ir3.imm 0x3F800000 -> full
  %a = ir3.sam([%in#0, %in#1, %zero], _, %zero, %zero) <type = f32, mask = 1> -> full
  %b = ir3.sam([%in#0, %in#1, %one], _, %zero, %zero) <type = f32, mask = 1> -> full
  ir3.exit
}

// -----

// The sum starts from the zero that stands for it if the loop is skipped. The
// count is no result of the loop, and gets its own.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      %[[SUM:.+]] = ir3.mov
// CHECK-NEXT: ir3.branch
// CHECK:      %[[COUNT:.+]] = ir3.mov
// CHECK-NEXT: ir3.goto ^{{.+}}(%[[COUNT]], %[[SUM]])
ir3.shader selected {
  %n = ir3.input attribute 0 -> full
  %zero = ir3.imm 0 -> full
  %one = ir3.imm 1 -> full
  %p = ir3.cmps.u(%zero, %n) -> pred
  ir3.branch if(%p:pred) ^before, ^join(%zero)
^before:
  ir3.goto ^loop(%zero, %zero)
^loop(%i: !ir3.full, %sum: !ir3.full):
  %more = ir3.add.u(%sum, %i) -> full
  %next = ir3.add.u(%i, %one) -> full
  %q = ir3.cmps.u(%next, %n) -> pred
  ir3.branch if(%q:pred) ^loop(%next, %more), ^join(%more)
^join(%total: !ir3.full):
  ir3.stp(%n, _, %total)
  ir3.exit
}

// -----

// The latch's test moves to the header, with a copy of the count.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      ir3.cmps.s
// CHECK-NEXT: %[[NEXT:.+]] = ir3.add.u
// CHECK-NEXT: %[[AGAIN:.+]] = ir3.cmps.u(%[[NEXT]],
// CHECK:      ir3.add.u
// CHECK-NEXT: ir3.branch if(%[[AGAIN]]
ir3.shader selected {
  %n = ir3.input attribute 0 -> full
  ir3.goto ^loop(%n)
^loop(%i: !ir3.full):
  %p = ir3.cmps.s(%i, %n) -> pred
  ir3.branch if(%p:pred) ^then, ^latch
^then:
  ir3.stp(%i, _, %n)
  ir3.goto ^latch
^latch:
  %next = ir3.add.u(%i, %n) -> full
  %q = ir3.cmps.u(%next, %n) -> pred
  ir3.branch if(%q:pred) ^loop(%next), ^done
^done:
  ir3.exit
}

// -----

// A test of what the latch has loaded stays there.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      ir3.ldp
// CHECK-NEXT: ir3.cmps.u
ir3.shader selected {
  %n = ir3.input attribute 0 -> full
  ir3.goto ^loop(%n)
^loop(%i: !ir3.full):
  ir3.goto ^latch
^latch:
  %next = ir3.ldp(%i) -> full
  %q = ir3.cmps.u(%next, %n) -> pred
  ir3.branch if(%q:pred) ^loop(%next), ^done
^done:
  ir3.exit
}

// -----

// Arithmetic that a run wants twice is done twice, and a load is copied.
// CHECK-LABEL: ir3.shader materialized
// CHECK:      %[[A:.+]] = ir3.not.b
// CHECK:      %[[B:.+]] = ir3.ldp
// CHECK-NEXT: %[[C:.+]] = ir3.not.b
// CHECK-NEXT: %[[D:.+]] = ir3.mov(%[[B]])
// CHECK-NEXT: [%[[A]], %[[C]], %[[B]], %[[D]]]
ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  %a = ir3.not.b(%x) -> full
  %b = ir3.ldp(%x) -> full
  ir3.stp(%x, _, [%a, %a, %b, %b]) <count = 4>
  ir3.exit
}
