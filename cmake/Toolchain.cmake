# Compiler settings, and the layout of the build folder, which mirrors an install.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
# GCC 12 reports an overlap in "literal" + std::string where there is none.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

if(WIN32)
  set(ODH_SYSTEM_FOLDERS windows portable)
  enable_language(RC)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
  if(CMAKE_CROSSCOMPILING)
    add_link_options(-static) # The compiler's runtime is not on the other side's PATH.
  endif()
  add_library(odh_windows INTERFACE)
  target_link_libraries(odh_windows INTERFACE advapi32 bcrypt crypt32 iphlpapi mswsock ole32 shell32
                                              ws2_32)
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(odh_windows INTERFACE $<${is_program}:${CMAKE_CURRENT_LIST_DIR}/windows/odh.rc>)
  link_libraries(odh_windows)
elseif(APPLE)
  set(ODH_SYSTEM_FOLDERS macos posix portable)
  add_compile_options(-fstack-protector-strong)
  # For std::jthread, before Xcode 26.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,AppleClang>:-fexperimental-library>)
  add_link_options(LINKER:-dead_strip)
else()
  set(ODH_SYSTEM_FOLDERS linux posix)
  add_compile_options(-fstack-protector-strong -ffunction-sections -fdata-sections)
  add_link_options(LINKER:--gc-sections,--as-needed,-z,relro,-z,now)
endif()

set(ODH_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ODH_LIBEXEC_DIR ${PROJECT_BINARY_DIR}/libexec/odh)
set(ODH_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/odh/plugins)
