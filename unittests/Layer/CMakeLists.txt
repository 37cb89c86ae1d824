if(IR3_ENABLE_LAYER)
  ir3_add_unittest(LayerTests
    ListingTest.cpp
    ReplaceTest.cpp

    LINK IR3LayerCore
  )
  target_include_directories(LayerTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Layer)
endif()
