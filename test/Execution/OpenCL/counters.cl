// The strength reduction of LLVM's back end would count `x & 3` in two bits,
// and keep those in eight.
kernel void wraps(uint n, uint x, global uint *out) {
  for (; n; --n, ++x)
    for (uint k = x & 3; k; --k)
      out[k] = out[k - 1] * 3 + 1;
}
