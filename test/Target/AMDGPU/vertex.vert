// RUN: %{amd} %s --gpu=gfx900 | FileCheck %s --check-prefixes=CHECK,EXPORT
// RUN: %{amd} %s | FileCheck %s --check-prefixes=CHECK,EXPORT
// RUN: %{amd} %s --gpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,RING
// RING:       exp prim
// CHECK:      buffer_load_format_xyzw
// RING:       buffer_store_b128
// EXPORT-DAG: exp param0 v{{[0-9]+}}, v{{[0-9]+}}, off, off
// CHECK-DAG:  exp pos0
// CHECK-DAG:  exp pos1 v{{[0-9]+}}, off, off, off{{$}}
// CHECK-DAG:  exp pos2 v{{[0-9]+}}, off, off, off done

// RUN: %{amd} %s --gpu=gfx900 --emit=json | %{python} %S/Inputs/abi.py \
// RUN:   | FileCheck %s --check-prefix=GFX9
// GFX9-NOT: base_instance
// GFX9:     v1 instance_id
// RUN: %{amd} %s --instanced=1 --emit=json | %{python} %S/Inputs/abi.py \
// RUN:   | FileCheck %s --check-prefix=GFX10
// GFX10: s2 base_instance
// GFX10: v3 instance_id
// GFX10: "parameters": [{"location": 3}, {"builtin": "clip_distance", "location": 0}]
// RUN: %{amd} %s --gpu=gfx1100 --emit=json | %{python} %S/Inputs/abi.py \
// RUN:   | FileCheck %s --check-prefix=GFX11
// GFX11: s8 vertex_buffers
// GFX11: v5 vertex_id
// GFX11: v8 instance_id

#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in ivec2 tile;
layout(location = 3) out ivec2 passed;
out gl_PerVertex {
  vec4 gl_Position;
  float gl_PointSize, gl_ClipDistance[1];
};

void main() {
  gl_Position = position;
  gl_PointSize = 2;
  gl_ClipDistance[0] = position.x;
  if (position.y > 0)
    passed = tile;
}
