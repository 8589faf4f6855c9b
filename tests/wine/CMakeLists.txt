if(NOT WIN32 OR NOT CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(srt-win srt_win_stand_in.cc)
add_executable(errand errand.cc)
foreach(program srt-win errand)
  target_link_libraries(${program} PRIVATE odh_base)
endforeach()

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  string(REGEX REPLACE "^test_" "wine." name ${name})
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q ${test}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
                       "ODH_BUILD=${PROJECT_BINARY_DIR};ODH_WINE=${CMAKE_CROSSCOMPILING_EMULATOR}")
endforeach()
