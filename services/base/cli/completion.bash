# Completion of @PROGRAM@ for bash-completion. The program itself says what may come next.
# shellcheck shell=bash disable=SC2034

_juiz_complete() {
  local cur prev words cword split answer
  _init_completion -s -n : || return
  # xargs takes off the quotes that were typed, and expands nothing.
  answer=$(xargs "${1/#\~/$HOME}" __complete "${words[cword]}" <<<"${words[*]:1:cword-1}" 2>/dev/null)
  case $answer in
    :files) _filedir ;;
    :folders) _filedir -d ;;
    ?*) mapfile -t COMPREPLY < <(cut -f1 <<<"$answer") ;;
  esac
}

complete -F _juiz_complete @PROGRAM@
