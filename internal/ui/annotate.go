package ui

import (
	"fmt"
	"io"
	"strings"
)

// Annotate prints a message that GitHub Actions shows beside a line of a file. The level is error or warning.
func Annotate(out io.Writer, level, file string, line int, message string) {
	escape := strings.NewReplacer("%", "%25", "\n", "%0A").Replace
	file = strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escape(Line(file)))
	fmt.Fprintf(Raw(out), "::%s file=%s,line=%d::%s\n", level, file, max(line, 1), escape(Text(message)))
}
