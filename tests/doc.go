// Package tests has the live suite, which tests a running lab that it knows
// only by its outputs. CONTRIBUTING.md says how to run it.
package tests
