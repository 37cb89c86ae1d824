// RUN: ir3-opt %s --nir-overlap-iterations='bounded-buffers max-values=2' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,UNROLLED
// RUN: ir3-opt %s --nir-overlap-iterations='bounded-buffers max-size=0' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PIPELINED
// RUN: ir3-opt %s --nir-overlap-iterations=max-values=2 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,UNBOUNDED

// CHECK-LABEL: @sum
// UNROLLED:        %[[X:.+]] = nir.load storage readonly speculatable
// UNROLLED-NEXT:   %[[NEXT:.+]] = nir.iadd
// UNROLLED-NEXT:   %[[DONE:.+]] = nir.uge %[[NEXT]]
// UNROLLED-NEXT:   %[[Y:.+]] = nir.load {{.*}}speculatable %{{.+}}[%[[NEXT]]]
// UNROLLED-NEXT:   %[[LAST:.+]] = nir.iadd %[[NEXT]]
// UNROLLED-NEXT:   %[[OVER:.+]] = nir.uge %[[LAST]]
// UNROLLED-NEXT:   %[[S:.+]] = nir.fadd %{{.+}}, %[[X]]
// UNROLLED-NEXT:   nir.if %[[DONE]]
// UNROLLED-NEXT:     nir.break %[[S]]
// UNROLLED:        %[[T:.+]] = nir.fadd %[[S]], %[[Y]]
// UNROLLED-NEXT:   nir.if %[[OVER]]
// UNROLLED-NEXT:     nir.break %[[T]]
// UNROLLED:        nir.continue %[[LAST]], %[[T]]

// PIPELINED:       %[[FIRST:.+]] = nir.load
// PIPELINED:       nir.loop ({{.*}}, %[[X:[^ ]+]] = %[[FIRST]] : f32)
// PIPELINED-NEXT:    %[[NEXT:.+]] = nir.iadd
// PIPELINED:         %[[Y:.+]] = nir.load {{.*}}speculatable %{{.+}}[%[[NEXT]]]
// PIPELINED:         %[[S:.+]] = nir.fadd %{{.+}}, %[[X]]
// PIPELINED:         nir.continue %[[NEXT]], %[[S]], %[[Y]]

// UNBOUNDED:       nir.load storage readonly %{{.+}}[%[[I:.+]]]
// UNBOUNDED-NEXT:  %[[NEXT:.+]] = nir.iadd
// UNBOUNDED-NEXT:  %[[DONE:.+]] = nir.uge
// UNBOUNDED-NEXT:  %[[STAYS:.+]] = nir.inot %[[DONE]]
// UNBOUNDED-NEXT:  %[[AT:.+]] = nir.select %[[STAYS]], %[[NEXT]], %[[I]]
// UNBOUNDED-NEXT:  nir.load storage readonly %{{.+}}[%[[AT]]]
func.func @sum(%step: i32, %n: i32, %start: f32) -> f32 {
  %zero = nir.constant 0 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%zero]
  %r = nir.loop (%i = %zero : i32, %sum = %start : f32) -> f32 {
    %x = nir.load storage readonly %h[%i] : f32
    %more = nir.fadd %sum, %x : f32
    %next = nir.iadd %i, %step : i32
    %done = nir.uge %next, %n : i32
    nir.if %done {
      nir.break %more : f32
    }
    nir.continue %next, %more : i32, f32
  }
  return %r : f32
}

// CHECK-LABEL: @follows_links
// CHECK:         nir.load
// CHECK-NOT:     nir.load
func.func @follows_links(%n: i32) -> i32 {
  %zero = nir.constant 0 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%zero]
  %r = nir.loop (%i = %zero : i32) -> i32 {
    %next = nir.load storage readonly %h[%i] : i32
    %done = nir.uge %next, %n : i32
    nir.if %done {
      nir.break %i : i32
    }
    nir.continue %next : i32
  }
  return %r : i32
}

// CHECK-LABEL: @reads_what_it_may_have_written
// CHECK:         nir.load
// CHECK-NOT:     nir.load
func.func @reads_what_it_may_have_written(%step: i32, %n: i32) {
  %zero = nir.constant 0 : i32
  %h = nir.resource storage_buffer set 0 binding 0 [%zero]
  nir.loop (%i = %zero : i32) {
    %x = nir.load storage %h[%i] : f32
    nir.store %x to storage %h[%n] : f32
    %next = nir.iadd %i, %step : i32
    %done = nir.uge %next, %n : i32
    nir.if %done {
      nir.break
    }
    nir.continue %next : i32
  }
  return
}

// Nothing bounds an address, and only the load tells whether another follows.
// CHECK-LABEL: @search_may_fault
// CHECK:         nir.load
// CHECK-NOT:     nir.load
func.func @search_may_fault(%address: i64, %step: i32, %key: i32) -> i32 {
  %r = nir.loop (%i = %step : i32) -> i32 {
    %x = nir.load global readonly at %address[%i] : i32
    %found = nir.ieq %x, %key : i32
    nir.if %found {
      nir.break %i : i32
    }
    %next = nir.iadd %i, %step : i32
    nir.continue %next : i32
  }
  return %r : i32
}
