find_package(GTest REQUIRED)
add_custom_target(ir3-unittests)
ir3_add_subdirectories()
