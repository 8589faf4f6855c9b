if(NOT LINUX)
  return()
endif()

odh_layer(compose USES checkouts devcontainer features)

find_library(YAML_LIBRARY yaml REQUIRED)
add_executable(odh-yaml yaml/main.cc)
target_link_libraries(odh-yaml PRIVATE odh_base ${YAML_LIBRARY})
if(NOT ODH_SANITIZE)
  target_link_options(odh-yaml PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(odh-yaml PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
add_dependencies(odh_compose odh-yaml)

# Beside the programs' folder, as odh finds odh-yaml from where it runs.
if(TARGET compose_test)
  set_target_properties(compose_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
  target_compile_definitions(compose_test PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()
