if(NOT LINUX)
  return()
endif()

odh_layer(checkouts USES runtimes resolve)
