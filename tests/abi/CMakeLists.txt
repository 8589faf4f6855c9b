set(fixtures ${CMAKE_CURRENT_BINARY_DIR}/fixtures)
add_custom_target(abi_fixtures)

add_executable(abi_helper fixtures/helper.cc)
target_compile_definitions(abi_helper PRIVATE INSPECTOR="$<TARGET_FILE:odh-inspect>")
target_link_libraries(abi_helper PRIVATE odh_base)
if(WIN32 AND CMAKE_CROSSCOMPILING)
  set(drive Z:) # Where Wine shows the file system.
endif()
set(helper HELPER="${drive}$<TARGET_FILE:abi_helper>")

# The C fixtures see only the frozen headers of ABI 1.0, as a plugin built back then would.
function(odh_fixture name)
  add_library(fixture_${name} MODULE fixtures/sample.c)
  target_include_directories(fixture_${name} PRIVATE frozen/1.0)
  target_compile_definitions(fixture_${name} PRIVATE NAME="${name}" FAULT_${name} ${helper} ${ARGN})
  target_compile_options(fixture_${name} PRIVATE -O0)
  set_target_properties(fixture_${name} PROPERTIES
                        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${fixtures})
  add_dependencies(abi_fixtures fixture_${name})
endfunction()

odh_fixture(low PRIORITY=1)
odh_fixture(top PRIORITY=2)
foreach(name sample newer wrong_major short_struct short_table null_member null_function bad_name
             no_entry unresolved crash hang exit)
  odh_fixture(${name})
endforeach()
if(WIN32)
  # Its symbol is in a library that is not where odh looks.
  file(CONFIGURE OUTPUT absent.c CONTENT "void odh_not_defined_anywhere(void) {}\n")
  add_library(absent SHARED ${CMAKE_CURRENT_BINARY_DIR}/absent.c)
  set_target_properties(absent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${fixtures})
  target_link_libraries(fixture_unresolved PRIVATE absent)
elseif(APPLE)
  target_link_options(fixture_unresolved PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  # Bound lazily, so that only the host's own flags can catch the missing symbol.
  target_link_options(fixture_unresolved PRIVATE LINKER:-z,lazy)
endif()
foreach(name runtime runtime_short runtime_null)
  odh_fixture(${name})
  set_property(TARGET fixture_${name} PROPERTY SOURCES fixtures/runtime.c)
endforeach()
odh_fixture(unruly)
set_property(TARGET fixture_unruly PROPERTY SOURCES fixtures/unruly.c)

odh_add_plugin(wrapped SOURCES fixtures/wrapped.cc OUTPUT_DIR ${fixtures})
add_dependencies(abi_fixtures plugin_wrapped)

# Each header compiles alone: the C ones as C11 and C++20, the wrapper's as C++20.
set(sdk ${PROJECT_SOURCE_DIR}/sdk/include)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${sdk} ${sdk}/odh/*)
add_library(abi_headers OBJECT layout.c)
foreach(header IN LISTS headers)
  set(sources alone/${header}.cc)
  if(header MATCHES "\\.h$")
    list(APPEND sources alone/${header}.c)
  endif()
  foreach(source IN LISTS sources)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
    target_sources(abi_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
  endforeach()
endforeach()
target_link_libraries(abi_headers PRIVATE odh_sdk)
target_compile_options(abi_headers PRIVATE -pedantic -Werror)
set_target_properties(abi_headers PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)

odh_sources(tests ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(abi_test ${tests})
target_compile_options(abi_test PRIVATE -O0)
target_compile_definitions(abi_test PRIVATE FIXTURES="${fixtures}" ${helper})
target_include_directories(abi_test PRIVATE . ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(abi_test PRIVATE odh_plugin_host GTest::gmock GTest::gtest_main)
add_dependencies(abi_test abi_fixtures abi_headers abi_helper odh-inspect)
add_test(NAME abi.host COMMAND abi_test)

if(LINUX)
  add_test(NAME abi.one_export
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DPLUGINS=${ODH_PLUGIN_DIR}
                   -DWRAPPED=$<TARGET_FILE:plugin_wrapped> -P ${CMAKE_CURRENT_SOURCE_DIR}/one_export.cmake)
endif()
