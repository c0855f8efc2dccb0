// Package emulator holds the stand-in for LocalStack: moto, behind a Python
// package that adds LocalStack's health path, persistence and Lambda execution.
package emulator

import "embed"

// Module is the Python package to run.
const Module = "awslab_emulator"

// Source has that package.
//
//go:embed awslab_emulator/*.py
var Source embed.FS
