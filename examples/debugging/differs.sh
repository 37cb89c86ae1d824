#!/bin/sh
# Fails if wrong.pdll changes what the module in $1 computes. A smaller module
# no longer gives what mix.amber expects, so only the buffers are compared.
rm -f right.bin wrong.bin
ir3-run mix.amber --shader="$1" --level=nir --through=optimize --dump data=right.bin
ir3-run mix.amber --shader="$1" --level=nir --through=apply-pdll --dump data=wrong.bin \
  --insert-after='optimize=apply-pdll{file=wrong.pdll}'
cmp right.bin wrong.bin
