ir3_add_unittest(SupportTests
  DiskCacheTest.cpp
  FilesTest.cpp

  LINK IR3Support
)
