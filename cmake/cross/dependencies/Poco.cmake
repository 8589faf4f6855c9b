# The parts of Poco 1.11 that odh uses, from the source tree at POCO.

function(mend file wrong right)
  file(READ ${POCO}/${file} text)
  string(REGEX REPLACE "${wrong}" "${right}" mended "${text}")
  if(NOT mended STREQUAL text)
    file(WRITE ${POCO}/${file} "${mended}")
  endif()
endfunction()

# MinGW's headers are in lower case, and define a macro with the name of one of Poco's constants.
mend(Foundation/include/Poco/UnWindows.h "<Winsock2" "<winsock2")
mend(Foundation/include/Poco/UnWindows.h "<Iphlpapi" "<iphlpapi")
mend(Net/include/Poco/Net/ICMPv4PacketImpl.h "\tTIMESTAMP_REQUEST" "\tTIMESTAMP_REQUEST_TYPE")
# libc++ has std::format, and strings of character types only.
mend(Foundation/include/Poco/Format.h "\tformat\\(result" "\tPoco::format(result")
mend(Data/include/Poco/Data/LOB.h "std::basic_string<T>& content" "std::string& content")
# zlib takes today's macOS for the classic one, and zig lacks a header of interface types.
mend(Foundation/src/zutil.h "#        define fdopen[^\n]*" "")
mend(Net/src/NetworkInterface.cpp "#include <net/if_types.h>" "")

# component(NAME FOLDER [SKIP regex] [ALONE regex] [USES library...])
# Sources are compiled in batches, except those that match ALONE, whose private names clash.
# The name that clashes most, `sh`, is replaced in each source.
function(component name folder)
  cmake_parse_arguments(arg "" "SKIP;ALONE" "USES" ${ARGN})
  file(GLOB sources ${POCO}/${folder}/src/*.c ${POCO}/${folder}/src/*.cpp)
  # A source with a system's name after an underscore is included by the one without.
  list(FILTER sources EXCLUDE REGEX "/[A-Z][A-Za-z]*_[^/]*$|/(${arg_SKIP})\\.c(pp)?$")
  add_library(${name} STATIC ${sources})
  list(FILTER sources INCLUDE REGEX "\\.c$|/(${arg_ALONE})\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME Poco${name} UNITY_BUILD ON
                                           UNITY_BUILD_BATCH_SIZE 32 UNITY_BUILD_UNIQUE_ID sh)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${POCO}/${folder}/include>
                                     PRIVATE ${POCO}/${folder}/src)
  target_compile_definitions(${name} PUBLIC POCO_STATIC POCO_NO_AUTOMATIC_LIBS
                                     PRIVATE UNICODE _UNICODE POCO_NO_STAT64 POCO_NO_NET_IFTYPES)
  target_link_libraries(${name} PUBLIC ${arg_USES})
  install(DIRECTORY ${POCO}/${folder}/include/Poco DESTINATION include)
endfunction()

add_library(sqlite3 STATIC ${POCO}/Data/SQLite/src/sqlite3.c)
install(FILES ${POCO}/Data/SQLite/src/sqlite3.h DESTINATION include)

component(Foundation Foundation
          SKIP "EventLogChannel|SyslogChannel|WindowsConsoleChannel|LoggingFactory|gz.*"
          ALONE "Base64Decoder|NumericString|(MD4|MD5|SHA1|SHA2)Engine|Environment"
          USES $<$<PLATFORM_ID:Windows>:iphlpapi>)
component(Net Net SKIP "(FTP|ICMP|Mail|NTP|POP3|RemoteSyslog|SMTP).*" ALONE "NetworkInterface"
          USES Foundation $<$<PLATFORM_ID:Windows>:ws2_32>)
component(Data Data SKIP "RecordSet|Row(Filter|Iterator)|SQLChannel|ArchiveStrategy"
          ALONE "SessionPool|StatementImpl" USES Foundation)
component(DataSQLite Data/SQLite SKIP "sqlite3" USES Data sqlite3)
package(Poco Foundation Net Data DataSQLite sqlite3)
