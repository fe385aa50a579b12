# tokload::tokenizers_cpp, tokload::executorch and tokload::llama put adapters/ on the include path.
# They link the library that is compiled once, as a runtime includes its tokenizer in many files.
include(GNUInstallDirs)

set(tokload_adapters tokenizers_cpp executorch llama)
foreach(name IN LISTS tokload_adapters)
  add_library(tokload_${name} INTERFACE)
  add_library(tokload::${name} ALIAS tokload_${name})
  target_link_libraries(tokload_${name} INTERFACE tokload_static)
  target_include_directories(tokload_${name} INTERFACE
                             "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/adapters>"
                             "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/tokload/adapters>")
endforeach()
