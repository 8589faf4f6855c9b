# Completes the program that this file is named after, which itself says what may come next.

function __odh_complete
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l typed (commandline --cut-at-cursor --current-token)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    command --query $program; or return
    set -l lines ($program --complete $words[2..] "$typed" 2>/dev/null)
    switch "$lines[1]"
        case files
            __fish_complete_path "$typed"
        case folders
            __fish_complete_directories "$typed"
        case programs
            complete --do-complete "$typed"
        case words
            string join \n -- $lines[2..]
    end
end

complete --command (status basename | string replace .fish '') --no-files --arguments '(__odh_complete)'
