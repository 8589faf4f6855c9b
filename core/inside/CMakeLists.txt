if(NOT LINUX)
  return()
endif()

odh_layer(inside USES devcontainer)

add_executable(odh-inside main.cc)
# See connections.cc. The alias must follow the library.
target_link_libraries(odh-inside PRIVATE odh_inside -Wl,--defsym=odh_getaddrinfo=getaddrinfo)
set_target_properties(odh-inside PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
odh_link_static(odh-inside)

if(TARGET inside_test)
  add_dependencies(inside_test odh-inside)
  target_compile_definitions(inside_test PRIVATE ODH_HELPER="$<TARGET_FILE:odh-inside>")
endif()
