//===- Unsupported.cpp - The error for a missing feature ------------------===//

#include "Support/Unsupported.h"

char ir3::UnsupportedError::ID;
