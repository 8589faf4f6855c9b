# odh_add_plugin(NAME SOURCES file... [LIBS library...] [OUTPUT_DIR folder])
# Builds the target plugin_NAME as NAME.so (NAME.dll on Windows), in OUTPUT_DIR, else
# ODH_PLUGIN_DIR, else the top of the build folder.
function(odh_add_plugin name)
  cmake_parse_arguments(arg "" "OUTPUT_DIR" "SOURCES;LIBS" ${ARGN})
  if(NOT arg_OUTPUT_DIR AND ODH_PLUGIN_DIR)
    set(arg_OUTPUT_DIR ${ODH_PLUGIN_DIR})
  elseif(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR ${PROJECT_BINARY_DIR})
  endif()

  add_library(plugin_${name} MODULE ${arg_SOURCES})
  target_link_libraries(plugin_${name} PRIVATE odh::sdk ${arg_LIBS})
  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(plugin_${name} PRIVATE cxx_std_20)
  endif()
  set_target_properties(plugin_${name} PROPERTIES
                        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${arg_OUTPUT_DIR}
                        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(WIN32)
    # odh looks for a plugin's libraries only in its own folders and the system's.
    target_link_options(plugin_${name} PRIVATE $<$<BOOL:${MINGW}>:-static>)
    return()
  endif()

  # Hidden visibility alone would still export the standard library's template instances.
  if(APPLE)
    target_link_options(plugin_${name} PRIVATE LINKER:-exported_symbol,_odh_plugin_entry_v1)
  else()
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
    target_link_options(plugin_${name} PRIVATE
                        LINKER:--version-script=${exports},-z,defs,-z,now,-z,relro)
    set_target_properties(plugin_${name} PROPERTIES LINK_DEPENDS ${exports})
  endif()
  # odh refuses a plugin that others can write, and many users' umask is 002.
  add_custom_command(TARGET plugin_${name} POST_BUILD
                     COMMAND chmod go-w $<TARGET_FILE:plugin_${name}> ${arg_OUTPUT_DIR} VERBATIM)
endfunction()
