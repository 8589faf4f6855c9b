if(NOT LINUX)
  return()
endif()

odh_layer(checkouts USES runtimes resolve)

if(TARGET checkouts_test)
  add_dependencies(checkouts_test odh-inside)
  target_compile_definitions(checkouts_test PRIVATE ODH_HELPER="$<TARGET_FILE:odh-inside>")
endif()
