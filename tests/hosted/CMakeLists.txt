if(NOT LINUX)
  return()
endif()

add_executable(agent-driver driver.cc)
target_compile_options(agent-driver PRIVATE -O0)
target_link_libraries(agent-driver PRIVATE odh_hosted)
set_target_properties(agent-driver PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/drivers)
