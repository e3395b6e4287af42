package command

import (
	"fmt"
	"io"
	"strings"
)

// completionFlag, as the last argument, makes cli list the flags or subcommands that could come next.
const completionFlag = "--generate-bash-completion"

// completionScripts ask the command NAME for flags and subcommands, and leave files to the shell.
var completionScripts = map[string]string{
	"bash": `_NAME() {
    local word=${COMP_WORDS[COMP_CWORD]} asked=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    [[ $word == -* ]] && asked+=(-)
    [[ " ${asked[*]} " == *" -- "* ]] && return
    mapfile -t COMPREPLY < <(compgen -W "$(NAME "${asked[@]}" FLAG 2>/dev/null)" -- "$word")
}
complete -o default -F _NAME NAME
`,
	"zsh": `#compdef NAME
_NAME() {
    local -a asked=(${words[2,CURRENT-1]})
    [[ $PREFIX == -* ]] && asked+=(-)
    (( ${asked[(I)--]} )) || compadd -- ${(f)"$(SHELL= NAME $asked FLAG 2>/dev/null)"}
    _files
}
compdef _NAME NAME
`,
	"fish": `complete -c NAME -n 'not contains -- -- (commandline -opc)' -a '(NAME (commandline -opc)[2..] (commandline -ct | string match -r -- "^-") FLAG 2>/dev/null)'
`,
}

func writeCompletion(w io.Writer, name, shell string) error {
	script, ok := completionScripts[shell]
	if !ok {
		return fmt.Errorf("no completion for the shell %q; there is bash, zsh and fish", shell)
	}
	_, err := strings.NewReplacer("NAME", name, "FLAG", completionFlag).WriteString(w, script)
	return err
}
