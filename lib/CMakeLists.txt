ir3_add_subdirectories()
ir3_list_backends()
