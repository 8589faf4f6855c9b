# The libraries that a cross build needs, unoptimised and static, from the sources that Debian ships.
# Poco's own build takes five times as long, and Debian's patches remove its install rules.
cmake_minimum_required(VERSION 3.25)
project(dependencies LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-w $<$<BOOL:${WIN32}>:-Wa,-mbig-obj>)

add_subdirectory(/usr/src/googletest googletest)

# Installs TARGETS as the package NAME.
function(package name)
  install(TARGETS ${ARGN} EXPORT ${name} INCLUDES DESTINATION include)
  install(EXPORT ${name} NAMESPACE ${name}:: FILE ${name}Config.cmake DESTINATION lib/cmake/${name})
endfunction()

# Header-only libraries are the host's. Links keep the rest of /usr/include out of sight.
file(MAKE_DIRECTORY ${CMAKE_INSTALL_PREFIX}/include)
foreach(folder boost CLI)
  file(CREATE_LINK /usr/include/${folder} ${CMAKE_INSTALL_PREFIX}/include/${folder} SYMBOLIC)
endforeach()
add_library(CLI11 INTERFACE)
package(CLI11 CLI11)
add_library(headers INTERFACE)
package(Boost headers)
file(STRINGS /usr/include/boost/version.hpp version REGEX "define BOOST_LIB_VERSION")
string(REGEX REPLACE ".*\"([0-9]+)_([0-9]+).*" "\\1.\\2" version "${version}")
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${CMAKE_INSTALL_PREFIX}/lib/cmake/Boost/BoostConfigVersion.cmake
                                 VERSION ${version} COMPATIBILITY SameMajorVersion)

include(Poco.cmake)
