package kube

import (
	"context"
	"errors"
	"fmt"
	"time"
)

type finalError struct{ error }

// Final marks an error after which Poll does not try again.
func Final(err error) error { return finalError{err} }

// Poll calls check until it returns nil. At the limit it fails with the last reason.
func Poll(parent context.Context, limit time.Duration, check func(context.Context) error) error {
	start := time.Now()
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	var last error
	for {
		err := check(ctx)
		if final, ok := errors.AsType[finalError](err); ok || err == nil {
			return final.error
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			if parent.Err() != nil {
				return parent.Err()
			}
			return fmt.Errorf("after %s: %w", limit, last)
		case <-time.After(min(100*time.Millisecond+time.Since(start)/20, time.Second)):
		}
	}
}
