file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/plugin\\.cc$")
add_library(odh_kubernetes STATIC ${sources})
target_link_libraries(odh_kubernetes PUBLIC odh_runtime_plugins)
odh_add_plugin(kubernetes SOURCES plugin.cc LIBS odh_kubernetes)

add_executable(odh-kube-keeper keeper/main.cc)

# It travels in a ConfigMap, which holds 1 MiB. So it uses the C library alone, and has no symbols.
add_executable(odh-pod pod/main.cc pod/users.cc pod/volumes.cc)
target_include_directories(odh-pod PRIVATE ..)
target_compile_options(odh-pod PRIVATE -Os -fno-exceptions -fno-sanitize=all)
target_link_options(odh-pod PRIVATE -s)
odh_link_static(odh-pod)

set_target_properties(odh-kube-keeper odh-pod PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ODH_LIBEXEC_DIR})
add_dependencies(plugin_kubernetes odh-kube-keeper odh-pod)
