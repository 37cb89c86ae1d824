// RUN: ir3-opt %s --split-input-file --cse --canonicalize=region-simplify=aggressive | FileCheck %s

// CHECK-LABEL: module @equal_instructions
// CHECK:       %[[SUM:.+]] = bifrost.IADD.u32
// CHECK-NEXT:  %[[A:.+]] = bifrost.LOAD.i32({{.*}}) -> reg
// CHECK-NEXT:  %[[B:.+]] = bifrost.LOAD.i32({{.*}}) -> reg
// CHECK-NEXT:  bifrost.LOAD.i32({{.*}}) <volatile>
// CHECK-NEXT:  %[[C:.+]] = bifrost.LOAD.i32({{.*}}) <reorderable>
// CHECK-NEXT:  bifrost.STORE.i128(%[[SUM]], %[[SUM]]) staging [%[[A]], %[[B]], %[[C]], %[[C]]]
module @equal_instructions {
  bifrost.shader selected main {
    %x = bifrost.preload r60 -> reg
    %sum = bifrost.IADD.u32(%x, %x) -> reg
    %same = bifrost.IADD.u32(%x, %x) -> reg
    // Another lane may write in between, but nothing reads the third.
    %a = bifrost.LOAD.i32(%sum, %x) -> reg
    %b = bifrost.LOAD.i32(%sum, %x) -> reg
    %unused = bifrost.LOAD.i32(%sum, %x) -> reg
    %kept = bifrost.LOAD.i32(%sum, %x) <volatile> -> reg
    %c = bifrost.LOAD.i32(%sum, %x) <reorderable> -> reg
    %d = bifrost.LOAD.i32(%sum, %x) <reorderable> -> reg
    bifrost.STORE.i128(%sum, %same) staging [%a, %b, %c, %d]
    bifrost.exit
  }
}

// -----

// Each ballot sees other lanes.
// CHECK-LABEL:   module @ballots
// CHECK-COUNT-3: bifrost.WMASK
module @ballots {
  bifrost.shader selected main {
    %x = bifrost.preload r60 -> reg
    %all = bifrost.WMASK(%x) <subgroup8> -> reg
    bifrost.branch BRANCHZ.i16(h0 %x) <eq> ^else, ^then
  ^then:
    %some = bifrost.WMASK(%x) <subgroup8> -> reg
    bifrost.goto ^join(%some)
  ^else:
    %others = bifrost.WMASK(%x) <subgroup8> -> reg
    bifrost.goto ^join(%others)
  ^join(%mask: !bifrost.reg):
    bifrost.STORE.i32(%all, %x) staging [%mask]
    bifrost.exit
  }
}

// -----

// The first copy is overwritten before the second is made.
// CHECK-LABEL:   module @allocated
// CHECK-COUNT-2: bifrost.MOV.i32({{.*}}) -> r0
module @allocated {
  bifrost.shader allocated main {
    %x = bifrost.preload r60 -> r60
    %a = bifrost.MOV.i32(%x:r60) -> r0
    %b = bifrost.AXCHG.i32(%x:r60, %x:r60) staging [%a:r0] -> r0
    %c = bifrost.MOV.i32(%x:r60) -> r0
    bifrost.STORE.i32(%x:r60, %x:r60) staging [%c:r0]
    bifrost.exit
  }
}
