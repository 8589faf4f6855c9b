# Every built-in plugin, and one made with the C++ wrapper, exports the entry function alone.
file(GLOB plugins ${PLUGINS}/*.so)
foreach(plugin IN LISTS plugins WRAPPED)
  execute_process(COMMAND ${NM} -D --defined-only ${plugin} OUTPUT_VARIABLE symbols
                  COMMAND_ERROR_IS_FATAL ANY)
  if(NOT symbols MATCHES "^[0-9a-f]+ T odh_plugin_entry_v1\n$")
    message(FATAL_ERROR "${plugin} exports:\n${symbols}")
  endif()
endforeach()
