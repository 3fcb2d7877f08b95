#compdef @PROGRAM@
# The program itself says what may come next.

local program=${${(Q)words[1]}/#\~/$HOME}
local -a answer
answer=(${(f)"$($program __complete "$PREFIX" "${(@Q)words[2,CURRENT-1]}" 2>/dev/null)"})
compset -P 1 '--[^=]##='
case $answer in
  :files) _files ;;
  :folders) _files -/ ;;
  *)
    answer=(${answer/$'\t'/:})
    _describe @PROGRAM@ answer
    ;;
esac
