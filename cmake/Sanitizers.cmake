# The build that scripts/sanitize makes, with ODH_SANITIZE set to `address` or `thread`, and
# ODH_REPORTS to the FIFO from which it collects reports.

if(NOT LINUX OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT ODH_REPORTS)
  message(FATAL_ERROR "ODH_SANITIZE needs Linux and Clang. Use scripts/sanitize.")
elseif(ODH_SANITIZE STREQUAL "address")
  set(sanitizers address,undefined)
  # These run in containers, which have no loader for them.
  set(ODH_PLAIN_PROGRAMS odh-inside odh-pod)
elseif(ODH_SANITIZE STREQUAL "thread")
  set(sanitizers thread)
  # A process with this sanitizer's own thread cannot enter a user namespace.
  set(ODH_PLAIN_PROGRAMS odh odh-shell odh-native odh-guard odh-shim odh-inside odh-pod)
else()
  message(FATAL_ERROR "ODH_SANITIZE is `${ODH_SANITIZE}`. Set it to `address` or `thread`.")
endif()

# Unoptimised and with precompiled headers, which ccache does not take, it builds in half the time.
set(CMAKE_CXX_FLAGS_RELEASE -O0)
set(CMAKE_C_FLAGS_RELEASE -O0)
unset(CMAKE_C_COMPILER_LAUNCHER)
unset(CMAKE_CXX_COMPILER_LAUNCHER)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC) # So that programs and libraries can share those headers.

add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -g1)
add_compile_options(-w) # Shared headers cause false warnings. The ordinary build has the rest.
add_compile_definitions(_GLIBCXX_ASSERTIONS ODH_SANITIZED)
add_link_options(-fsanitize=${sanitizers} -fuse-ld=lld)
link_libraries(-Wl,-z,undefs) # A plugin finds the sanitizer in the program that loads it.

# odh_header_set(NAME HEADER...)
function(odh_header_set name)
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/${name}.cc)
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

set(headers algorithm array atomic chrono condition_variable deque filesystem functional future map
            memory mutex optional ranges set span sstream stop_token string thread unordered_map
            unordered_set variant vector)
odh_header_set(standard_headers ${headers})
odh_header_set(test_headers ${headers} gmock/gmock.h gtest/gtest.h)

find_program(SYMBOLIZER llvm-symbolizer-19 REQUIRED)
add_library(sanitizer_hooks OBJECT tests/sanitizers/hooks.c)
target_compile_options(sanitizer_hooks PRIVATE -fno-sanitize=all -fvisibility=default)
target_compile_definitions(sanitizer_hooks PRIVATE REPORTS="${ODH_REPORTS}" SYMBOLIZER="${SYMBOLIZER}")

# Installs the program of the ordinary build in place of this target's, which unit tests still run.
function(odh_use_plain_program target)
  get_property(folder TARGET ${target} PROPERTY RUNTIME_OUTPUT_DIRECTORY)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_BINARY_DIR})
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unused)
  set(file ${folder}/$<TARGET_FILE_NAME:${target}>)
  add_custom_target(plain_${target} ALL
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_SOURCE_DIR}/build --target ${target} --parallel 1
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${PROJECT_SOURCE_DIR}/build/${file}
            ${PROJECT_BINARY_DIR}/${file}
    USES_TERMINAL)
endfunction()

# Gives each target under FOLDER its headers, and each program the hooks.
function(odh_sanitize_targets folder)
  get_property(folders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    odh_sanitize_targets(${folder})
    get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_property(type TARGET ${target} PROPERTY TYPE)
      get_property(sources TARGET ${target} PROPERTY SOURCES)
      get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
      if(type STREQUAL "EXECUTABLE")
        target_link_libraries(${target} PRIVATE sanitizer_hooks)
      endif()
      if(type MATCHES "UTILITY|INTERFACE|OBJECT" OR sources MATCHES "\\.c(;|$)"
         OR options MATCHES "-fno-sanitize=")
        continue()
      elseif(target MATCHES "_test$")
        target_precompile_headers(${target} REUSE_FROM test_headers)
      else()
        target_precompile_headers(${target} REUSE_FROM standard_headers)
      endif()
    endforeach()
  endforeach()
endfunction()

function(odh_finish_sanitized_build)
  # Its child runs on a stack of its own, which AddressSanitizer cannot follow. It has no heap.
  target_compile_options(odh-native PRIVATE -fno-sanitize=address)
  target_link_options(odh-native PRIVATE -fno-sanitize=address)
  set_property(TARGET odh-native PROPERTY POSITION_INDEPENDENT_CODE ON)
  foreach(target IN LISTS ODH_PLAIN_PROGRAMS)
    odh_use_plain_program(${target})
  endforeach()
  odh_sanitize_targets(${PROJECT_SOURCE_DIR})
endfunction()
cmake_language(DEFER CALL odh_finish_sanitized_build)
