// RUN: ir3-opt %s --split-input-file --bifrost-allocate | FileCheck %s --implicit-check-not=MOV
// RUN: ir3-opt %s --split-input-file --bifrost-name-values --bifrost-allocate --bifrost-check-allocation \
// RUN:   | FileCheck %s --implicit-check-not=MOV

// Values are made where their run needs them, and a launch register stays.
// CHECK-LABEL: bifrost.shader allocated
// CHECK: bifrost.preload r60 -> r60
// CHECK: IADD.u32({{.*}}) -> r1
// CHECK: IMUL.i32({{.*}}) -> r0
// CHECK: STORE.i64({{.*}}) staging [%{{.+}}:r0, %{{.+}}:r1]
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %zero = bifrost.imm 0
  %a = bifrost.IADD.u32(%x, %x) -> reg
  %b = bifrost.IMUL.i32(%x, %x) -> reg
  bifrost.STORE.i64(%x, %zero) staging [%b, %a] <wls>
  bifrost.exit
}

// -----

// A value that is twice in a run, and a literal, are copied. Undefined is not.
// CHECK-LABEL: bifrost.shader allocated
// CHECK:     %[[A:.+]] = bifrost.IADD.u32({{.*}}) -> r0
// CHECK-DAG: MOV.i32(%[[A]]:r0) -> r1
// CHECK-DAG: MOV.i32(%{{.+}}) -> r2
// CHECK-DAG: bifrost.undef -> r3
// CHECK:     STORE.i128
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %zero = bifrost.imm 0
  %any = bifrost.undef -> reg
  %a = bifrost.IADD.u32(%x, %x) -> reg
  bifrost.STORE.i128(%x, %zero) staging [%a, %a, %zero, %any] <wls>
  bifrost.exit
}

// -----

// A message that answers in place takes an operand that dies, and needs a copy
// of one that lives on.
// CHECK-LABEL: bifrost.shader allocated
// CHECK:      %[[A:.+]] = bifrost.IADD.u32({{.*}}) -> [[R:r[0-9]+]]
// CHECK-NEXT: %[[B:.+]] = bifrost.AXCHG.i32({{.*}}) staging [%[[A]]:[[R]]] <wls> -> [[R]]
// CHECK-NEXT: %[[C:.+]] = bifrost.MOV.i32(%[[B]]:[[R]]) -> [[S:r[0-9]+]]
// CHECK-NEXT: AXCHG.i32({{.*}}) staging [%[[C]]:[[S]]] <wls> -> [[S]]
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %zero = bifrost.imm 0
  %a = bifrost.IADD.u32(%x, %x) -> reg
  %b = bifrost.AXCHG.i32(%x, %zero) staging [%a] <wls> -> reg
  %c = bifrost.AXCHG.i32(%x, %zero) staging [%b] <wls> -> reg
  bifrost.STORE.i32(%b, %zero) staging [%c] <wls>
  bifrost.exit
}

// -----

// The first colour is made in r0 and r1, and the coverage stays in r60. The
// second colour outlives the first BLEND, so it waits outside r0-r15 and r48.
// CHECK-LABEL: bifrost.shader allocated
// CHECK:      %[[RED:.+]] = bifrost.preload r0 -> r0
// CHECK:      %[[GREEN:.+]] = bifrost.FADD.f32({{.*}}) -> r1
// CHECK:      %[[LATE:.+]] = bifrost.FMA.f32({{.*}}) -> r49
// CHECK:      ATEST(%{{.+}}:r60, {{.*}}) -> r60
// CHECK-NEXT: BLEND({{.*}}) staging [%[[RED]]:r0, %[[GREEN]]:r1]
// CHECK-NEXT: %[[COPY:.+]] = bifrost.MOV.i32(%[[LATE]]:r49) -> r0
// CHECK-NEXT: BLEND({{.*}}) staging [%[[COPY]]:r0]
bifrost.shader materialized info {stage = "fragment"} main {
  %red = bifrost.preload r0 -> reg
  %coverage = bifrost.preload r60 -> reg
  %low = bifrost.special blend_descriptor_0.x
  %high = bifrost.special blend_descriptor_0.y
  %green = bifrost.FADD.f32(%red, %red) -> reg
  %late = bifrost.FMA.f32(%red, %red, %green) -> reg
  %tested = bifrost.ATEST(%coverage, %green) -> reg
  bifrost.BLEND(%tested, %low, %high) staging [%red, %green]
  bifrost.BLEND(%tested, %low, %high) staging [%late]
  bifrost.exit
}

// -----

// Launch values leave registers that are wanted for something else.
// CHECK-LABEL: bifrost.shader allocated
// CHECK-DAG: MOV.i32(%{{.+}}:r0) -> r49
// CHECK-DAG: MOV.i32(%{{.+}}:r1) -> r0
// CHECK:     BLEND
// CHECK:     STORE.i32({{.*}}) staging [%{{.+}}:r49]
bifrost.shader materialized info {stage = "fragment"} main {
  %kept = bifrost.preload r0 -> reg
  %color = bifrost.preload r1 -> reg
  %coverage = bifrost.preload r60 -> reg
  %zero = bifrost.imm 0
  %low = bifrost.special blend_descriptor_0.x
  %high = bifrost.special blend_descriptor_0.y
  bifrost.BLEND(%coverage, %low, %high) staging [%color]
  bifrost.STORE.i32(%zero, %zero) staging [%kept] <tl>
  bifrost.exit
}

// -----

// A loop's counter keeps one register, and its edge needs no block.
// CHECK-LABEL: bifrost.shader allocated
// CHECK:      MOV.i32(%{{.+}}) -> r0
// CHECK:      ^[[LOOP:.+]](%{{.+}}: !bifrost.r0):
// CHECK-NEXT: %[[NEXT:.+]] = bifrost.IADD.u32({{.*}}) -> r0
// CHECK-NEXT: bifrost.branch {{.*}} ^[[LOOP]](%[[NEXT]]:r0), ^bb2
bifrost.shader materialized main {
  %one = bifrost.imm 1
  bifrost.goto ^loop(%one)
^loop(%i: !bifrost.reg):
  %next = bifrost.IADD.u32(%i, %one) -> reg
  bifrost.branch BRANCHZ.i16(h0 %next) <ne> ^loop(%next), ^done
^done:
  bifrost.exit
}

// -----

// A copy goes before the branch if the other lanes do not need its register.
// CHECK-LABEL: bifrost.shader allocated
// CHECK:      %[[ONE:.+]] = bifrost.MOV.i32(%{{.+}}) -> r0
// CHECK-NEXT: bifrost.branch {{.*}} ^bb2(%[[ONE]]:r0), ^bb1
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %one = bifrost.imm 1
  %zero = bifrost.imm 0
  bifrost.branch BRANCHZ.i16(h0 %x) <eq> ^join(%one), ^then
^then:
  %y = bifrost.IADD.u32(%x, %x) -> reg
  bifrost.goto ^join(%y)
^join(%z: !bifrost.reg):
  bifrost.STORE.i32(%x, %zero) staging [%z] <wls>
  bifrost.exit
}

// -----

// Here the lanes that leave still need both values, so the exchange gets a block.
// There is no swap, so it takes a third register.
// CHECK-LABEL: bifrost.shader allocated
// CHECK:         bifrost.branch {{.*}} ^[[EDGE:bb2]], ^bb3
// CHECK-NEXT:    ^[[EDGE]]:
// CHECK-COUNT-3: MOV.i32
// CHECK-NEXT:    bifrost.goto ^bb1
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %y = bifrost.preload r61 -> reg
  %zero = bifrost.imm 0
  bifrost.goto ^loop(%x, %y)
^loop(%a: !bifrost.reg, %b: !bifrost.reg):
  bifrost.branch BRANCHZ.i16(h0 %a) <ne> ^loop(%b, %a), ^done
^done:
  bifrost.STORE.i32(%a, %zero) staging [%b] <wls>
  bifrost.exit
}
