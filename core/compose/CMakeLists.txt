if(NOT LINUX)
  return()
endif()

odh_layer(compose USES checkouts)
