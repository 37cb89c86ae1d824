//===- ir3-run.cpp - Run an Amber script ----------------------------------===//

#include "Engine.h"

int main(int argc, char **argv) { return ir3::run::runTool(argc, argv); }
