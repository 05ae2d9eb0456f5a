# Completion for bash, and for zsh after bashcompinit. The words come from pixkiln's own help.
_pixkiln() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} typed=${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help | grep -oE '^  [a-z]+')"
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --device ]]; then
    words="cpu gpu native"
  elif [[ $typed == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | grep -oE '^  -[^ ]+' | grep -oE -- '--?[a-z][a-z-]*')
  elif [[ $command == ops || ($command == run && $COMP_CWORD -gt 2 && ${COMP_WORDS[COMP_CWORD - 1]} != -*) ]]; then
    words=$("$program" ops | grep -oE '^[a-z_]+')
  fi
  # shellcheck disable=SC2207 # zsh has no mapfile, and these words have no spaces.
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}
complete -o default -F _pixkiln pixkiln
