# Makes the build fail where a dependency points up, or from a plugin into the core.

# forbid_links(FOLDER REMEDY LAYER...): for every target that FOLDER defines.
function(forbid_links folder remedy)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
    foreach(layer IN LISTS ARGN)
      if(odh_${layer} IN_LIST libraries)
        message(SEND_ERROR "${target} links core/${layer}. ${remedy}")
      endif()
    endforeach()
  endforeach()
endfunction()

get_property(folders DIRECTORY PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  cmake_path(RELATIVE_PATH folder OUTPUT_VARIABLE name)
  if(name MATCHES "^core/(.+)")
    odh_layers_above(above ${CMAKE_MATCH_1})
    forbid_links(${folder} "Dependencies point down: see cmake/LayerOrder.cmake." ${above})
  elseif(name MATCHES "^plugins/")
    forbid_links(${folder} "Plugins see only the SDK." ${ODH_LAYERS})
  endif()
endforeach()

add_custom_target(check_includes ALL
                  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/CheckIncludes.cmake
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Checking the layers")
