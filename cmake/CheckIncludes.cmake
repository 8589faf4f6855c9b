# cmake -P CheckIncludes.cmake, run in the source folder: fails on an include that points up, or from
# a plugin into the core. It reads the text, so it also covers the files for other systems.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/LayerOrder.cmake)

# forbid(FOLDER REMEDY LAYER...)
function(forbid folder remedy)
  list(JOIN ARGN | layers)
  file(GLOB_RECURSE files RELATIVE ${CMAKE_SOURCE_DIR} ${folder}/*.c ${folder}/*.cc ${folder}/*.h
       ${folder}/*.hpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} lines
         REGEX "^[ \t]*#[ \t]*include[ \t]*[<\"](core/|\\.\\.?/)*(${layers})/")
    foreach(line IN LISTS lines)
      message(SEND_ERROR "${file} has ${line}. ${remedy}")
    endforeach()
  endforeach()
endfunction()

foreach(layer IN LISTS ODH_LAYERS)
  odh_layers_above(above ${layer})
  if(above)
    forbid(core/${layer} "Dependencies point down: see cmake/LayerOrder.cmake." ${above})
  endif()
endforeach()

list(REMOVE_ITEM ODH_LAYERS compose) # Also the folder of a plugin.
foreach(folder plugins sdk/include sdk/examples sdk/templates)
  forbid(${folder} "Plugins see only the SDK." core ${ODH_LAYERS})
endforeach()
