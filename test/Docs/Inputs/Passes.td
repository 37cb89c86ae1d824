include "mlir/Pass/PassBase.td"

def Complete : Pass<"complete"> {
  let summary = "Has both";
  let description = "```mlir\n```";
}

def NoExample : Pass<"no-example"> {
  let summary = "Has only words";
  let description = "Words.";
}

def NoSummary : Pass<"no-summary"> {
  let description = "```mlir\n```";
}
