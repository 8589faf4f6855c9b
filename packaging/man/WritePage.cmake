# cmake -DPROGRAM=… -DVERSION=… -DPAGE=… -P WritePage.cmake
# Fills the page's template with the program's own account of its commands.
execute_process(COMMAND ${PROGRAM} --manual OUTPUT_VARIABLE SECTIONS OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET PAGE FILENAME name)
configure_file(${CMAKE_CURRENT_LIST_DIR}/${name}.in ${PAGE} @ONLY)
file(TOUCH ${PAGE})
