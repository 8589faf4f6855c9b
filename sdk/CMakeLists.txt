add_library(odh_sdk INTERFACE)
add_library(odh::sdk ALIAS odh_sdk)
target_include_directories(odh_sdk INTERFACE include)

include(cmake/OdhPlugin.cmake)

# The SDK as an install has it, so that odh-plugin works from the build folder too.
set(package ${PROJECT_BINARY_DIR}/lib/cmake/odh-plugin)
foreach(file OdhPlugin.cmake odh-plugin-config.cmake plugin.map)
  configure_file(cmake/${file} ${package}/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/odh-plugin-config-version.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
if(WIN32)
  set(link_flags -static)
elseif(APPLE)
  set(link_flags -Wl,-exported_symbol,_odh_plugin_entry_v1)
else()
  set(link_flags
      [[-Wl,--version-script=${prefix}/lib/cmake/odh-plugin/plugin.map,-z,defs,-z,now,-z,relro]])
endif()
configure_file(cmake/odh-plugin.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/odh-plugin.pc @ONLY)
if(CMAKE_HOST_WIN32)
  file(COPY include DESTINATION ${PROJECT_BINARY_DIR})
else()
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} templates/*)
foreach(file IN LISTS templates)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/odh/${file} COPYONLY)
endforeach()

add_subdirectory(plugin_tool)
