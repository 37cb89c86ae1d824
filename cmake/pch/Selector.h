// Precompiled for the files that turn nir into ir3.
#include "IR3.h"
#include "NIR.h"
