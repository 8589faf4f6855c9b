if(NOT LINUX)
  return()
endif()

odh_layer(runtimes USES plugin_host)
