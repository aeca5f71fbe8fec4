# Makes the static LIBRARY keep its own copies of inline functions and templates.
#
# The linker keeps one copy of each, from whichever file comes first. That is the user's, which may
# be unoptimised, so `fit` would run on a Debug build of std::sort or of a network's passes. A suffix
# on the library's names keeps the two apart. Variables keep their names, and so stay shared.

execute_process(COMMAND "${NM}" --defined-only "${LIBRARY}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)

# W is a weak function, n names the group of a constructor's forms, and _ZTV is a virtual table.
string(REGEX MATCHALL " ([Wn] _Z|V _ZTV)[^\n]*" copies "${symbols}")
list(FILTER copies EXCLUDE REGEX "B8compiled")  # the tag of BPNN_API, which users link to
list(TRANSFORM copies REPLACE "^ . (.+)" "\\1 \\1.bpnn\n")
file(WRITE "${LIBRARY}.names" ${copies})
execute_process(COMMAND "${OBJCOPY}" "--redefine-syms=${LIBRARY}.names" "${LIBRARY}"
  COMMAND_ERROR_IS_FATAL ANY)
