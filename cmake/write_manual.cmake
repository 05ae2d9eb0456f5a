# cmake -DPROGRAM=... -DVERSION=... -DTEMPLATE=... -DPAGE=... -P write_manual.cmake
# Fills the man page in with the program's own help, so that the two cannot differ.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE overview COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n  [a-z]+" commands "${overview}")
set(COMMANDS "")
foreach(command IN LISTS commands)
  string(STRIP "${command}" command)
  execute_process(COMMAND ${PROGRAM} ${command} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" help "${help}")
  string(APPEND COMMANDS ".SS ${command}\n.nf\n${help}.fi\n")
endforeach()
configure_file(${TEMPLATE} ${PAGE} @ONLY)
