package kube

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

type finalError struct{ error }

// Final marks an error after which Poll does not try again.
func Final(err error) error { return finalError{err} }

// TimeoutError is Poll's error at its limit. It wraps the check's last error.
type TimeoutError struct {
	Limit time.Duration
	Last  error
}

func (e *TimeoutError) Error() string { return fmt.Sprintf("after %s: %s", e.Limit, e.Last) }
func (e *TimeoutError) Unwrap() error { return e.Last }

// TimeIsUp is true once ctx has ended or its deadline has passed. A call sees the deadline a moment before ctx does.
func TimeIsUp(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return ctx.Err() != nil || (has && !time.Now().Before(deadline))
}

// Poll calls check, at growing intervals, until it returns nil. ErrReplaced ends it as a Final error does.
func Poll(parent context.Context, limit time.Duration, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	var last error
	intervals := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 1.05, Cap: 2 * time.Second, Steps: math.MaxInt}
	err := intervals.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err := check(ctx)
		// If the deadline interrupted this call, keep the previous error, which names the cause.
		if last == nil || !TimeIsUp(ctx) {
			last = err
		}
		if final, ok := errors.AsType[finalError](err); ok {
			return false, final
		}
		if errors.Is(err, ErrReplaced) {
			return false, finalError{err}
		}
		return err == nil, nil
	})
	if err == nil {
		return nil
	}
	if final, ok := errors.AsType[finalError](err); ok {
		return final.error
	}
	if parent.Err() != nil {
		return parent.Err()
	}
	return &TimeoutError{limit, last}
}
