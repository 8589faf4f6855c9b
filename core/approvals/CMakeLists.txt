find_package(Poco CONFIG REQUIRED COMPONENTS Foundation)

odh_layer(approvals USES base config egress plugin_host store LIBS Poco::Foundation)

if(ODH_TESTS)
  target_compile_definitions(approvals_test PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
  add_dependencies(approvals_test odh-inspect plugin_manual plugin_rules)
endif()
