set(TOKLOAD_TEST_FILES "." CACHE STRING "Build only the test files that match this expression")

tokload_require_catch2()
tokload_find_module(sentencepiece_target sentencepiece)
tokload_find_module(llama_target llama)

tokload_glob(sources "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp RECURSE CONFIGURE_DEPENDS
             RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}")
list(FILTER sources INCLUDE REGEX "${TOKLOAD_TEST_FILES}")

# Leaves out the tests whose paths have this start, which ctest then lists as not run.
macro(leave_out name start)
  list(FILTER sources EXCLUDE REGEX "^${start}")
  add_test(NAME ${name} COMMAND tokload_tests)
  set_tests_properties(${name} PROPERTIES DISABLED ON)
endmacro()
if(NOT sentencepiece_target)
  leave_out(beside_libsentencepiece load/sentencepiece/)
endif()
if(NOT llama_target)
  leave_out(beside_libllama adapters/llama)
endif()
# ExecuTorch and tokenizers-cpp each have a tokenizers::Tokenizer, so they cannot share a program.
find_path(TOKLOAD_EXECUTORCH_HEADERS pytorch/tokenizers/tokenizer.h)
if(NOT TOKLOAD_EXECUTORCH_HEADERS)
  leave_out(executorch adapters/executorch)
elseif(adapters/executorch_test.cpp IN_LIST sources)
  list(REMOVE_ITEM sources adapters/executorch_test.cpp)
  tokload_add_program(tokload_executorch_tests main.cpp testing.cpp adapters/executorch_test.cpp)
  target_include_directories(tokload_executorch_tests PRIVATE .)
  target_include_directories(tokload_executorch_tests SYSTEM PRIVATE
                             "${TOKLOAD_EXECUTORCH_HEADERS}")
  target_link_libraries(tokload_executorch_tests PRIVATE Catch2::Catch2 tokload::executorch)
  target_compile_definitions(tokload_executorch_tests PRIVATE
                             TOKLOAD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  if(NOT MSVC)
    target_compile_options(tokload_executorch_tests PRIVATE -O0)
  endif()
  add_test(NAME executorch COMMAND tokload_executorch_tests)
endif()
# The command's tests start it through a POSIX shell.
if(NOT TARGET tokload_cli OR NOT UNIX OR CMAKE_CROSSCOMPILING)
  leave_out(command cli/)
endif()

tokload_add_program(tokload_tests main.cpp testing.cpp ${sources})
target_include_directories(tokload_tests PRIVATE .)
target_link_libraries(tokload_tests PRIVATE Catch2::Catch2 ${sentencepiece_target} ${llama_target}
                      tokload::tokenizers_cpp tokload::llama)
target_compile_definitions(tokload_tests PRIVATE
                           TOKLOAD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
if(TARGET tokload_cli)
  add_dependencies(tokload_tests tokload_cli)
  target_compile_definitions(tokload_tests PRIVATE TOKLOAD_COMMAND="$<TARGET_FILE:tokload_cli>")
endif()

# Catch2 and the library's headers cost more than a test file does, so files share four units.
list(LENGTH sources count)
math(EXPR batch_size "${count} / 4 + 1")
set_target_properties(tokload_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tokload_compile_quickly(main.cpp)
if(NOT MSVC)
  target_compile_options(tokload_tests PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

add_test(NAME unit COMMAND tokload_tests "~[real]")
add_subdirectory(c_api)
if(TOKLOAD_TEST_FILES STREQUAL ".")
  add_test(NAME published COMMAND tokload_tests "[real]")
  set_tests_properties(published PROPERTIES SKIP_RETURN_CODE 77)
endif()
