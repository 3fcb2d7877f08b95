# Completion of @PROGRAM@. The program itself says what may come next.

function __juiz_complete
    set -l words (commandline -opc)
    set -l program (string replace -r -- '^~' $HOME $words[1])
    set -l current (commandline -ct)
    set -l flag (string match -r -- '^--[^=]+=' "$current")
    set -l value (string replace -r -- '^--[^=]+=' '' "$current")
    set -l answer ($program __complete "$current" $words[2..] 2>/dev/null)
    switch "$answer"
        case :files
            set answer (__fish_complete_path "$value")
        case :folders
            set answer (__fish_complete_directories "$value")
    end
    string join \n -- "$flag"$answer
end

complete --command @PROGRAM@ --no-files --arguments '(__juiz_complete)'
