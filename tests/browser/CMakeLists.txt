if(NOT LINUX)
  return()
endif()

find_program(NODE node REQUIRED)

file(GLOB tests CONFIGURE_DEPENDS *.test.mjs engine/*.test.mjs)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  set(command ${NODE} ${test})
  if(test MATCHES "/engine/[^/]*$")
    list(PREPEND command /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/engine/with_engine.py)
  endif()
  add_test(NAME browser.${name} COMMAND ${command})
  set_tests_properties(browser.${name} PROPERTIES
    ENVIRONMENT ODH_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
