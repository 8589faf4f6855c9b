if(NOT LINUX)
  return()
endif()

# The seccomp filters are compiled here, once, so that no run pays for libseccomp.
find_library(SECCOMP_LIBRARY seccomp REQUIRED)
add_executable(odh-make-filters filters/main.cc)
target_link_libraries(odh-make-filters PRIVATE odh_base ${SECCOMP_LIBRARY})
add_custom_command(OUTPUT filters.inc COMMAND odh-make-filters > filters.inc
                   DEPENDS odh-make-filters)

odh_layer(guard USES protocol)
target_sources(odh_guard PRIVATE filters.inc)
target_include_directories(odh_guard PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(odh-guard main.cc)
target_link_libraries(odh-guard PRIVATE odh_guard)
set_target_properties(odh-guard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
odh_link_static(odh-guard)
