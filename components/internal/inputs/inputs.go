// Package inputs reads the arguments that are Pulumi Inputs.
package inputs

import (
	"encoding/base64"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// IsSet reports whether an optional argument has a value. An empty pulumi.String is none.
func IsSet(input pulumi.StringInput) bool { return input != nil && input != pulumi.String("") }

// Plain returns the text of a pulumi.String. Any other Input may be secret, and gives "".
func Plain(input pulumi.StringInput) string {
	text, _ := input.(pulumi.String)
	return string(text)
}

// Base64 encodes a value for the data of a Secret, and marks it as secret.
func Base64(value pulumi.StringInput) pulumi.StringOutput {
	return pulumi.ToSecret(value.ToStringOutput().ApplyT(func(text string) string {
		return base64.StdEncoding.EncodeToString([]byte(text))
	})).(pulumi.StringOutput)
}
