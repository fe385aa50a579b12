# Builds for macOS or Windows on any system, with the Clang and the headers of PyPI's ziglang.
# TRIPLE is aarch64-macos, x86_64-macos or x86_64-windows.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TRIPLE)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${TRIPLE}")
if(TRIPLE MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(zig_target ${TRIPLE}.14.0)
  set(CMAKE_INSTALL_NAME_TOOL /bin/false) # CMake asks for one, which only installing would run.
else()
  set(CMAKE_SYSTEM_NAME Windows)
  set(zig_target ${TRIPLE}-gnu)
endif()

execute_process(COMMAND python -c "import ziglang; print(ziglang.__path__[0], end='/zig')"
                OUTPUT_VARIABLE zig COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_C_COMPILER "${zig}" cc -target ${zig_target})
set(CMAKE_CXX_COMPILER "${zig}" c++ -target ${zig_target})
set(CMAKE_CXX_ARCHIVE_CREATE "\"${zig}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
