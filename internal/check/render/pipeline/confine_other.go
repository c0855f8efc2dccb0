//go:build !linux

package pipeline

import (
	"errors"
	"syscall"
)

func confine(string) (*syscall.SysProcAttr, error) {
	return nil, errors.New("a package file runs without Docker only on Linux; start Docker")
}
