// Package gotest shows how an application's own tests use the lab.
package gotest
