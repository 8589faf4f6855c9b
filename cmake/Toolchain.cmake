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

if(WIN32)
  set(ODH_SYSTEM_FOLDERS windows portable)
elseif(APPLE)
  set(ODH_SYSTEM_FOLDERS macos posix portable)
else()
  set(ODH_SYSTEM_FOLDERS linux posix)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fstack-protector-strong
                    -ffunction-sections -fdata-sections)
# GCC 12 reports an overlap in "literal" + std::string where there is none.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
add_link_options(LINKER:--gc-sections,--as-needed,-z,relro,-z,now)

set(ODH_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(ODH_LIBEXEC_DIR ${PROJECT_BINARY_DIR}/libexec/odh)
set(ODH_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/odh/plugins)
