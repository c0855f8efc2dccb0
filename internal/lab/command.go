package lab

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// StackEnv names the variable with the default of --stack. `awslab env` exports it.
const StackEnv = "AWSLAB_STACK"

// DefaultStack is the stack of a command that names none.
func DefaultStack() string { return cmp.Or(os.Getenv(StackEnv), "lab") }

// Command is an awslab command for a stack, as the user can paste it.
func Command(stack, arguments string) string {
	program := shellescape.Quote(os.Args[0])
	if strings.Contains(os.Args[0], "go-build") {
		program = "go run ./cmd/awslab"
	}
	if stack != DefaultStack() {
		arguments += " --stack " + stack
	}
	return program + " " + arguments
}

// NotYet is the error for a stack that `up` has not made.
func NotYet(stack string) error {
	return fmt.Errorf("stack %s does not exist yet; run `%s`", stack, Command(stack, "up"))
}
