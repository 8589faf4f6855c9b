if(NOT LINUX)
  return()
endif()

odh_layer(nodes USES resolve runtimes store)
