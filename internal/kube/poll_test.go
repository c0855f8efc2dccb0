package kube

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestACheckThatTheDeadlineCutsOffHidesNoCause(t *testing.T) {
	cause, calls := errors.New("the image cannot be pulled"), 0
	err := Poll(t.Context(), 110*time.Millisecond, func(ctx context.Context) error {
		calls++
		if calls == 1 {
			return cause
		}
		// A connection has a timer of its own, which may be ahead of the context's.
		deadline, _ := ctx.Deadline()
		for time.Now().Before(deadline) {
			continue
		}
		return os.ErrDeadlineExceeded
	})
	assert.ErrorIs(t, err, cause)
}
