odh_add_plugin(boaster SOURCES boaster.cc OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR})

# tests/e2e builds these out of tree. This target is only to give the linter their commands.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/templates/*/*.cc
                                    ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.cc)
add_library(sdk_samples OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(sdk_samples PRIVATE odh_sdk)
