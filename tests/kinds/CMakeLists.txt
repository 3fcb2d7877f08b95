juiz_add_test(kinds_test
  SOURCES cms_test.cc dmoj_test.cc icpc_test.cc outputs_test.cc polygon_test.cc
  DEPS juiz_api_grpc juiz_test_platform nlohmann_json::nlohmann_json
  LANDLOCK IcpcKinds.* PolygonKinds.* CmsKinds.* Dmoj.*)
