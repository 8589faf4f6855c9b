cmake_minimum_required(VERSION 3.20)
project(@NAME@ LANGUAGES @LANGUAGE@)

find_package(odh-plugin REQUIRED)
odh_add_plugin(@NAME@ SOURCES @SOURCE@)
target_compile_options(plugin_@NAME@ PRIVATE -Wall -Wextra)

enable_testing()
add_test(NAME conformance COMMAND odh::odh-plugin test $<TARGET_FILE:plugin_@NAME@>)
add_test(NAME behaviour
         COMMAND sh ${PROJECT_SOURCE_DIR}/test.sh $<TARGET_FILE_DIR:odh::odh>
                 $<TARGET_FILE:plugin_@NAME@>)
