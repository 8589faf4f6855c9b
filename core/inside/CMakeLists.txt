if(NOT LINUX)
  return()
endif()

odh_layer(inside USES devcontainer)

add_executable(odh-inside main.cc)
target_link_libraries(odh-inside PRIVATE odh_inside)
set_target_properties(odh-inside PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
odh_link_static(odh-inside)
