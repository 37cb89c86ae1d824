ir3_add_unittest(ReportTests
  AnalysisTest.cpp

  LINK IR3AdrenoReport
)
