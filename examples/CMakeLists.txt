# Each example is a program that takes a SOURCE. The tests run it on the bundled tokenizer, and
# look for `expected` in what it prints.
function(add_example name expected)
  tokload_add_program(example_${name} ${name}.cpp)
  if(TOKLOAD_BUILD_TESTS)
    # A test that is judged by its output has its exit status ignored, so each is a test of its own.
    foreach(test example_${name} example_${name}_output)
      add_test(NAME ${test} COMMAND example_${name} "${CMAKE_CURRENT_SOURCE_DIR}/tokenizer")
    endforeach()
    set_tests_properties(example_${name}_output PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endif()
endfunction()

add_example(hello "ids:( [0-9]+)+\ntext: Hello, world!\n")
add_example(generate "^The next boat leaves at 10:30\\.\n\\[stopped by a stop string\\]\n$")

# This one needs a model to run. Not every build of ONNX Runtime has a CMake package that works.
find_path(TOKLOAD_ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(TOKLOAD_ONNXRUNTIME_LIBRARY onnxruntime)
if(TOKLOAD_ONNXRUNTIME_HEADERS AND TOKLOAD_ONNXRUNTIME_LIBRARY)
  tokload_add_program(example_embed embed.cpp)
  target_include_directories(example_embed SYSTEM PRIVATE "${TOKLOAD_ONNXRUNTIME_HEADERS}")
  # That of conda-forge needs the C++ runtime that lies beside it.
  get_filename_component(onnxruntime_folder "${TOKLOAD_ONNXRUNTIME_LIBRARY}" DIRECTORY)
  target_link_directories(example_embed PRIVATE "${onnxruntime_folder}")
  target_link_libraries(example_embed PRIVATE "${TOKLOAD_ONNXRUNTIME_LIBRARY}")
endif()

add_example(chat "2 messages, 2 ends of turn")

add_example(engine "\"content\": \"The next boat leaves at 10:30.\"}, \"finish_reason\": \"stop\"")
tokload_find_module(llama_target llama)
if(llama_target)
  target_link_libraries(example_engine PRIVATE ${llama_target})
  target_compile_definitions(example_engine PRIVATE TOKLOAD_EXAMPLE_WITH_LLAMA)
endif()
