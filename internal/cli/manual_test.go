package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

// subcommands returns the names that a command's help lists.
func subcommands(help string) (names []string) {
	_, list, _ := strings.Cut(help, "Available Commands:\n")
	list, _, _ = strings.Cut(list, "\n\n")
	for line := range strings.Lines(list) {
		name := strings.Fields(line)[0]
		// Cobra adds these two by itself.
		if name != "help" && name != "completion" {
			names = append(names, name)
		}
	}
	return names
}

// reference returns a section with the help of a command, and one for each command below it.
func reference(t *testing.T, command string) string {
	help, err := awslab(t, command+" --help")
	require.NoError(t, err)
	help, _, _ = strings.Cut(help, "\nGlobal Flags:\n")
	text := fmt.Sprintf("\n## awslab%s\n\n```text\n%s```\n", command, help)
	for _, name := range subcommands(help) {
		text += reference(t, command+" "+name)
	}
	return text
}

func TestTheManualsReferenceOfCommandsIsCurrent(t *testing.T) {
	path := filepath.Join(testutil.Root(), "docs", "commands.md")
	project(t, nil)
	const intro = "# Commands\n\n" +
		"This page is generated from each command's `--help`. Every command takes `--stack`, whose default is\n" +
		"`$AWSLAB_STACK` or else `lab`. Progress goes to standard error, and data to standard output.\n"
	testutil.Golden(t, path, intro+reference(t, ""))
}
