package shellenv

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Script is the text that makes the changes in fish, or else in sh, bash or zsh.
func (e Exports) Script(shell string) string {
	if shell == "fish" {
		return e.fish()
	}
	var text strings.Builder
	fmt.Fprintln(&text, "unset", strings.Join(e.Unset, " "))
	for _, name := range slices.Sorted(maps.Keys(e.Set)) {
		fmt.Fprintf(&text, "export %s=%s\n", name, shellescape.Quote(e.Set[name]))
	}
	return text.String()
}

func (e Exports) fish() string {
	var text strings.Builder
	for _, name := range e.Unset {
		fmt.Fprintf(&text, "set --erase --global %s\n", name)
	}
	// Unlike sh, fish reads backslashes inside single quotes. It splits PATH at its colons by itself.
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for _, name := range slices.Sorted(maps.Keys(e.Set)) {
		fmt.Fprintf(&text, "set --global --export %s '%s'\n", name, escape.Replace(e.Set[name]))
	}
	// Otherwise the status would be that of erasing a variable that was not set.
	return text.String() + "true\n"
}
