if(NOT LINUX)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  string(REGEX REPLACE "^test_" "e2e." name ${name})
  # The distribution's Python, which is the one that its pytest is installed for.
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B -m pytest -q ${test}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ODH_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
  if(name MATCHES "cluster|kubernetes")
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK cluster)
  endif()
endforeach()
