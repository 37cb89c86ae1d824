//===- Unsupported.cpp - The error for a missing feature ------------------===//

#include "Execution/Device/Unsupported.h"

char ir3::exec::UnsupportedError::ID;
