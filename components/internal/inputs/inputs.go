// Package inputs reads the Args fields that exist both as a plain value and as an Input.
package inputs

import (
	"encoding/base64"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Either returns input if it is set, else plain if it is not empty, else nil.
func Either(input pulumi.StringInput, plain string) pulumi.StringInput {
	if input == nil && plain != "" {
		return pulumi.String(plain)
	}
	return input
}

// Base64 encodes a value for the data of a Secret, and marks it as secret.
func Base64(value pulumi.StringInput) pulumi.StringOutput {
	return pulumi.ToSecret(value.ToStringOutput().ApplyT(func(text string) string {
		return base64.StdEncoding.EncodeToString([]byte(text))
	})).(pulumi.StringOutput)
}
