# find_package(odh-plugin) gives odh_add_plugin, the headers as odh::sdk, and the programs as
# odh::odh and odh::odh-plugin. Every path follows from this file's, so the prefix can be moved.
if(NOT TARGET odh::sdk)
  get_filename_component(_odh_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_odh_prefix "${_odh_prefix}/../../.." ABSOLUTE)
  add_library(odh::sdk INTERFACE IMPORTED)
  target_include_directories(odh::sdk INTERFACE "${_odh_prefix}/include")
  foreach(_odh_program odh odh-plugin)
    add_executable(odh::${_odh_program} IMPORTED)
    set_target_properties(odh::${_odh_program} PROPERTIES IMPORTED_LOCATION
                          "${_odh_prefix}/bin/${_odh_program}${CMAKE_EXECUTABLE_SUFFIX}")
  endforeach()
  unset(_odh_prefix)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/OdhPlugin.cmake")
