// Precompiled for the files that turn nir into bifrost.
#include "NIR.h"

#include "Dialect/Bifrost/IR/Builder.h"
