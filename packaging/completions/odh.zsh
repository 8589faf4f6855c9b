#compdef odh opendevhub odh-plugin
# The program itself says what may come next.

local -a lines=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
case $lines[1] in
  files) _files ;;
  folders) _files -/ ;;
  programs) _command_names -e ;;
  words)
    local -a offers=(${${lines[2,-1]%$'\t'}/$'\t'/:})
    _describe -t values odh offers
    ;;
esac
