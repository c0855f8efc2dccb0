// Package components holds awslab's Pulumi components, one in each package
// below it. docs/components.md describes them. The tests here cover what all of
// them have in common.
package components
