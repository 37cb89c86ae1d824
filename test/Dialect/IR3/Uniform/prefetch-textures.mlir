// RUN: ir3-opt %s --ir3-prefetch-textures --verify-diagnostics | FileCheck %s
// RUN: sed 's/"a630"/&, features = "-fs_tex_prefetch"/' %s | ir3-opt --ir3-prefetch-textures | FileCheck %s --check-prefix=NONE

// CHECK:      prefetches = [
// CHECK-SAME:   {mask = 3, {{[^}]*}}samplerSet = 2, samplerSlot = 1, textureSet = 2},
// CHECK-SAME:   {mask = 1, {{.*}}samplerSet = 3, samplerSlot = 1, textureSlot = 20, varyingOffset = 1}
// CHECK-DAG:  %[[FIRST:.+]]:2 = ir3.input prefetch 0 -> full, full
// CHECK-DAG:  ir3.input prefetch 1 -> half
// CHECK:      ir3.input system "perspective-pixel" -> r0.x, r0.y
// CHECK:      ir3.sam([%[[FIRST]]#0, %[[FIRST]]#1]

// Four are prefetched, so no other could be, and there is no remark.

// NONE-NOT:   ir3.input prefetch
module attributes {nir.remarks, ir3.target = {gpu = "a630"}} {
  ir3.shader selected info {stage = "fragment", varyings = [{mask = 7}]} {
    %ij:2 = ir3.input system "perspective-pixel" -> full, full
    %centroid:2 = ir3.input system "perspective-centroid" -> full, full
    %n0 = ir3.imm 0 -> full
    %n1 = ir3.imm 1 -> full
    %n2 = ir3.imm 2 -> full
    %u = ir3.bary.f(%n0, [%ij#0, %ij#1]) -> full
    %v = ir3.bary.f(%n1, [%ij#0, %ij#1]) -> full
    %w = ir3.bary.f(%n2, [%ij#0, %ij#1]) -> full
    %a:2 = ir3.sam([%u, %v], _, %n0, %n1) <type = f32, mask = 3, bindless, base = 2> -> full, full

    // Texture 20, with a sampler in set 3.
    %bits = ir3.imm 163 -> half
    %a1 = ir3.mov(%bits:half) <from = u16, type = u16> -> a1.x
    %b = ir3.sam([%v, %w], _, _, %n1, %a1:a1.x) <type = f16, bindless> -> half

    %c = ir3.sam([%a#0, %a#1], _, %n0, %n1) <type = f32, bindless> -> full
    %d = ir3.sam([%v, %u], _, %n0, %n1) <type = f32, bindless> -> full
    %cu = ir3.bary.f(%n0, [%centroid#0, %centroid#1]) -> full
    %e = ir3.sam([%cu, %v], _, %n0, %n1) <type = f32, bindless> -> full
    %f = ir3.sam([%u, %v], _, [%c, %d]) <type = f32, bindless> -> full
    %g = ir3.sam([%u, %v, %w], _, %n0, %n1) <type = f32, three_d, bindless> -> full
    %h = ir3.saml([%u, %v], %w, %n0, %n1) <type = f32, bindless> -> full

    %third = ir3.sam([%u, %v], _, %n1, %n1) <type = f32, bindless> -> full
    %p = ir3.cmps.f(%u, %v) -> pred
    ir3.branch if(%p:pred) ^then, ^join
  ^then:
    %i = ir3.sam([%u, %v], _, %n2, %n1) <type = f32, bindless> -> full
    ir3.goto ^join
  ^join:
    %fourth = ir3.sam([%u, %v], _, %n2, %n2) <type = f32, bindless> -> full
    %fifth = ir3.sam([%u, %v], _, %n0, %n2) <type = f32, bindless> -> full
    ir3.exit
  }
}
