add_subdirectory(Emit)
