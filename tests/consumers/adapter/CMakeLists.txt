# A project that was written for tokenizers-cpp, and is built without exceptions, as on a phone.
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(tokload REQUIRED)
add_executable(hello hello.cpp)
target_compile_options(hello PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(hello PRIVATE tokload::${LIBRARY})
