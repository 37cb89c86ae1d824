ir3_add_unittest(DeviceTests
  DrawTest.cpp
  ImageTest.cpp

  LINK IR3Device)
