if(NOT LINUX)
  return()
endif()

add_executable(runtime-driver driver.cc)
target_compile_options(runtime-driver PRIVATE -O0)
target_link_libraries(runtime-driver PRIVATE odh_nodes)
# One folder below the prefix, so that it finds the plugins as odh does.
set_target_properties(runtime-driver PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/drivers)
