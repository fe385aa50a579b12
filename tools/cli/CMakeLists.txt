tokload_require_cli11()

# All but `main`, so that the Python package can carry the command too.
tokload_glob(sources "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp CONFIGURE_DEPENDS)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tokload_command STATIC ${sources})
target_include_directories(tokload_command INTERFACE "${PROJECT_SOURCE_DIR}/tools")
target_link_libraries(tokload_command PRIVATE tokload::static CLI11::CLI11)
tokload_enable_warnings(tokload_command)
set_target_properties(tokload_command PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Only run.cpp includes CLI11, and only platform.cpp the system's headers.
set_source_files_properties(run.cpp platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tokload_compile_quickly(run.cpp)

tokload_add_program(tokload_cli main.cpp)
target_link_libraries(tokload_cli PRIVATE tokload_command)
set_target_properties(tokload_cli PROPERTIES OUTPUT_NAME tokload)
