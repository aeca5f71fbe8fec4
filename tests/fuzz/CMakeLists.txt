foreach(name table model_file)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE bpnn::io $<TARGET_NAME_IF_EXISTS:bpnn::onnx>)
  target_compile_options(fuzz_${name} PRIVATE -O1 -fsanitize=fuzzer,address,undefined
    -fno-sanitize-recover=all)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
endforeach()
