include(${CMAKE_CURRENT_LIST_DIR}/LayerOrder.cmake)

# Adds every matching folder that has a CMakeLists.txt.
function(odh_add_folders)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# odh_sources(VARIABLE FOLDER)
# The sources in FOLDER, and in those of its subfolders that are for this system: `linux`, `macos`
# or `windows`, `posix` for the first two, and `portable` for the last two.
function(odh_sources variable folder)
  set(patterns ${folder}/*.cc)
  foreach(system IN LISTS ODH_SYSTEM_FOLDERS)
    list(APPEND patterns ${folder}/${system}/*.cc)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# odh_layer(NAME [USES layer...] [LIBS library...])
# Builds this folder, less main.cc, as odh_NAME, and tests/unit/NAME as its unit tests.
function(odh_layer name)
  cmake_parse_arguments(arg "" "" "USES;LIBS" ${ARGN})
  odh_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  list(FILTER sources EXCLUDE REGEX "main\\.cc$")
  list(TRANSFORM arg_USES PREPEND odh_)
  add_library(odh_${name} STATIC ${sources})
  target_include_directories(odh_${name} PUBLIC ${PROJECT_SOURCE_DIR}/core)
  target_link_libraries(odh_${name} PUBLIC ${arg_USES} ${arg_LIBS})

  odh_sources(tests ${PROJECT_SOURCE_DIR}/tests/unit/${name})
  if(ODH_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0)
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    target_link_libraries(${name}_test PRIVATE odh_${name} GTest::gmock GTest::gtest_main)
    add_test(NAME unit.${name} COMMAND ${name}_test)
  endif()
endfunction()

# Links a program that is on the path of every sandboxed command: no loader, no relocations.
# macOS has no static programs, and a sanitizer cannot be part of one.
function(odh_link_static target)
  if(NOT ODH_SANITIZE)
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux,Windows>:-static>)
  endif()
endfunction()
