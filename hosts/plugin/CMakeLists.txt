# All of the plug-in but its targets. weir_add_llvm_plugin() links it with a list of those.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(weir_plugin STATIC ${sources})
add_library(weir::plugin ALIAS weir_plugin)
weir_own_code(weir_plugin)
target_include_directories(weir_plugin SYSTEM PRIVATE "${WEIR_LLVM_INCLUDE_DIRECTORY}")
target_compile_options(weir_plugin PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions> $<$<CONFIG:Release>:-O2>)
target_compile_features(weir_plugin PRIVATE cxx_std_17)
# The layout of LLVM's classes depends on this.
target_compile_definitions(weir_plugin PRIVATE NDEBUG)
target_link_libraries(weir_plugin PUBLIC weir_llvm_host stdc++ ${CMAKE_DL_LIBS})
# LLVM's headers take far longer to compile than these files do, so they are compiled once.
set_target_properties(weir_plugin PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      C_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# With weak references, another version of LLVM can load the plug-in and be told that it is the wrong one.
add_custom_command(TARGET weir_plugin POST_BUILD VERBATIM
                   COMMAND "${CMAKE_OBJCOPY}" --wildcard "--weaken-symbol=_Z*4llvm*" "$<TARGET_FILE:weir_plugin>")
