if(NOT LINUX)
  return()
endif()

find_program(NODE node REQUIRED)

file(GLOB tests CONFIGURE_DEPENDS *.test.mjs)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  add_test(NAME browser.${name} COMMAND ${NODE} ${test})
  set_tests_properties(browser.${name} PROPERTIES
    ENVIRONMENT ODH_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
