# Libraries come only from ODH_CROSS_ROOT, which scripts/cross-build fills.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ODH_CROSS_ROOT)
set(CMAKE_FIND_ROOT_PATH ${ODH_CROSS_ROOT} ${ODH_CROSS_ROOT}/openssl
                         ${ODH_CROSS_ROOT}/openssl/Library)
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
