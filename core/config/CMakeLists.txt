odh_layer(config USES base policy)

# Builds a file of config/ into the layer: `#include "NAME.inc"` is its text as a string literal.
function(odh_embed_config name)
  set(source ${PROJECT_SOURCE_DIR}/config/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()

odh_embed_config(default-policy.json)
odh_embed_config(odh.example.json)
odh_embed_config(odh.example.ini)
target_include_directories(odh_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

if(ODH_TESTS)
  target_compile_definitions(config_test PRIVATE ODH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
