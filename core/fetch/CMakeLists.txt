if(NOT LINUX)
  return()
endif()

find_package(CURL 7.85 REQUIRED)
find_package(LibArchive REQUIRED)
odh_layer(fetch USES egress features LIBS CURL::libcurl LibArchive::LibArchive)

add_executable(odh-fetch main.cc)
target_link_libraries(odh-fetch PRIVATE odh_fetch)
set_target_properties(odh-fetch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
