if(NOT WIN32 OR NOT CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  string(REGEX REPLACE "^test_" "wine." name ${name})
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q ${test}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
                       "ODH_BUILD=${PROJECT_BINARY_DIR};ODH_WINE=${CMAKE_CROSSCOMPILING_EMULATOR}")
endforeach()
