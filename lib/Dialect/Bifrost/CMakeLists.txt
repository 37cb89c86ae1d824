ir3_add_subdirectories()
