# A compiler with no LLVM, as a project of its own. It needs an installed weir.
cmake_minimum_required(VERSION 3.21)
project(pebble C)

find_package(weir REQUIRED)
add_executable(pebble main.c parser.c allocator.c emitter.c)
target_link_libraries(pebble PRIVATE weir::riscv weir::weir)
