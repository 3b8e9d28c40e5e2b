# Every file under a folder here is a test, labelled with that folder's name. tools/runner.py says how one is run.
find_package(Python3 3.9 COMPONENTS Interpreter)
pkg_check_modules(CHECK IMPORTED_TARGET check)

set(skipped 77)

function(weir_skipped_test name label)
  add_test(NAME ${name} COMMAND sh -c "exit ${skipped}")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE ${skipped})
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  if(NOT CHECK_FOUND)
    weir_skipped_test(unit/${name} unit)
    continue()
  endif()
  add_executable(test-${name} "${source}")
  weir_own_code(test-${name})
  target_compile_options(test-${name} PRIVATE -Wno-conversion -Wno-sign-conversion -Wno-pedantic)
  target_link_libraries(test-${name} PRIVATE weir_generator weir_target_amdgpu weir_target_aarch64 weir_target_spirv
                                             PkgConfig::CHECK Threads::Threads)
  target_compile_definitions(test-${name} PRIVATE WEIR_LIBRARY_DIRECTORY="${PROJECT_SOURCE_DIR}/targets")
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit/${name} COMMAND test-${name})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endforeach()

if(WEIR_SANITIZERS MATCHES fuzzer-no-link)
  foreach(name description mir pipeline)
    add_executable(fuzz-${name} fuzz/${name}.c fuzz/mutator.c)
    weir_own_code(fuzz-${name})
    target_compile_definitions(fuzz-${name} PRIVATE WEIR_LIBRARY_DIRECTORY="${PROJECT_SOURCE_DIR}/targets")
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE weir_generator weir_spirv weir_target_amdgpu weir_target_aarch64
                                               weir_target_spirv)
  endforeach()
endif()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.wtd *.mir *.ll *.cl *.test
     aarch64/*.c)
list(FILTER files EXCLUDE REGEX "(^|/)inputs/")
if(WEIR_SANITIZERS)
  list(FILTER files EXCLUDE REGEX "^plugin/")  # LLVM's programs cannot load a library that is built so.
endif()
foreach(file IN LISTS files)
  string(REGEX REPLACE "/.*" "" label "${file}")
  if(NOT Python3_FOUND OR (label STREQUAL plugin AND NOT TARGET weir-llvm))
    weir_skipped_test(${file} ${label})
    continue()
  endif()
  add_test(NAME ${file} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/tools/runner.py"
                                "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties(${file} PROPERTIES LABELS ${label} SKIP_RETURN_CODE ${skipped} TIMEOUT 1500)
  if(WEIR_SANITIZERS)
    set_tests_properties(${file} PROPERTIES ENVIRONMENT "WEIR_C_FLAGS=-fsanitize=${WEIR_SANITIZERS}")
  endif()
  # These start first, so that they do not run alone at the end.
  if(file MATCHES "^example/|wrong-rules|mutants|random|llvm-selection|data-races|meanings|riscv.instructions|stb_image|warnings")
    set_tests_properties(${file} PROPERTIES LABELS "${label};long" COST 1000)
  endif()
endforeach()

# The proofs, as a test for each file. One more test for each target adds up what those have printed.
foreach(target IN ITEMS aarch64 amdgpu riscv)
  file(GLOB_RECURSE descriptions CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/targets" ../targets/${target}/*.wtd)
  weir_add_proofs(${target} ROOT ../targets/${target}/${target}.wtd FILES ${descriptions} generic/)
  list(TRANSFORM descriptions PREPEND ${target}/proofs/)
  set_tests_properties(${descriptions} ${target}/proofs/generic/ PROPERTIES FIXTURES_SETUP ${target}-proofs
                       COST 500 LABELS "${target};proofs;long")
  set_tests_properties(${target}/proofs.test PROPERTIES FIXTURES_REQUIRED ${target}-proofs LABELS "${target};proofs;long"
                       ENVIRONMENT "WEIR_PROOFS=${CMAKE_CURRENT_BINARY_DIR}/${target}-proofs")
endforeach()
set_tests_properties(gen/wrong-rules.test PROPERTIES FIXTURES_REQUIRED "aarch64-proofs;amdgpu-proofs;riscv-proofs"
                     ENVIRONMENT "WEIR_PROOFS=${CMAKE_CURRENT_BINARY_DIR}" PROCESSORS 2 LABELS "gen;proofs;long")
