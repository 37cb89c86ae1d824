"""Random shaders with defined results, and the search for a smaller one."""
