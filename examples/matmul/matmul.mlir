// C = A x B for 8 x 8 matrices, with one invocation for each element of C.
// `ir3-translate matmul.mlir` compiles it, and `ir3-run matmul.amber` tests it.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // The arguments become bindings 0, 1 and 2 of set 0.
    gpu.func @matmul(%a: memref<8x8xf32>, %b: memref<8x8xf32>,
                     %c: memref<8x8xf32>)
        kernel attributes {known_block_size = array<i32: 8, 8, 1>} {
      %column = gpu.global_id x
      %row = gpu.global_id y
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %zero = arith.constant 0.0 : f32
      %sum = scf.for %k = %c0 to %c8 step %c1 iter_args(%s = %zero) -> f32 {
        %x = memref.load %a[%row, %k] : memref<8x8xf32>
        %y = memref.load %b[%k, %column] : memref<8x8xf32>
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %s, %product : f32
        scf.yield %next : f32
      }
      memref.store %sum, %c[%row, %column] : memref<8x8xf32>
      gpu.return
    }
  }
}
