cmake_minimum_required(VERSION 3.20)
project(firejail LANGUAGES CXX)

find_package(odh-plugin REQUIRED)
odh_add_plugin(firejail SOURCES plugin.cc profile.cc)
target_compile_options(plugin_firejail PRIVATE -Wall -Wextra)

enable_testing()
add_test(NAME conformance COMMAND odh::odh-plugin test $<TARGET_FILE:plugin_firejail>)
