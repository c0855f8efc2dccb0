package provider

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

type fakeProcess struct {
	process
	closed atomic.Bool
}

func (p *fakeProcess) Exited() bool { return p.closed.Load() }
func (p *fakeProcess) Close()       { p.closed.Store(true) }

// counted makes processes that take a second to start, and counts the starts.
func counted(poll time.Duration) (*pool, *atomic.Int32) {
	var starts atomic.Int32
	return newPool(poll, func(_ context.Context, settings map[string]any) (process, error) {
		starts.Add(1)
		time.Sleep(time.Second)
		if settings["broken"] != nil {
			return nil, errors.New("broken")
		}
		p := &fakeProcess{}
		p.closed.Store(settings["crashes"] != nil)
		return p, nil
	}), &starts
}

func TestAProcessIsSharedRunsWhileItIsHeldAndStopsWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, starts := counted(time.Minute)
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() {
				e, err := all.lease(t.Context(), nil)
				if assert.NoError(t, err) {
					e.release()
				}
			})
		}
		callers.Wait()
		e, err := all.lease(t.Context(), nil)
		require.NoError(t, err)
		assert.EqualValues(t, 1, starts.Load())

		// A create goes on after its reconcile has ended.
		e.hold()
		e.release()
		time.Sleep(time.Hour)
		assert.False(t, e.Exited())
		e.release()
		time.Sleep(9 * time.Second)
		assert.False(t, e.Exited())
		time.Sleep(2 * time.Second)
		assert.True(t, e.Exited())

		next, err := all.lease(t.Context(), nil)
		require.NoError(t, err)
		assert.False(t, next.Exited())

		// More may follow a write that was quick.
		next.hold()
		next.release()
		next.release()
		time.Sleep(afterWrite - time.Second)
		assert.False(t, next.Exited())
		time.Sleep(2 * time.Second)
		assert.True(t, next.Exited())
	})
}

func TestAShortPollKeepsItsProcessAndACrashedOneIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, starts := counted(15 * time.Second)
		poll := func() *leased {
			e, err := all.lease(t.Context(), nil)
			require.NoError(t, err)
			e.release()
			time.Sleep(16 * time.Second)
			return e
		}
		poll()
		poll().Close()
		assert.EqualValues(t, 1, starts.Load())
		// The crashed process's timer ends during these, and must leave its successor alone.
		poll()
		assert.False(t, poll().Exited())
		assert.EqualValues(t, 2, starts.Load())

		_, err := all.lease(t.Context(), map[string]any{"broken": true})
		require.EqualError(t, err, "broken")
	})
}

func TestAProcessThatCrashesAtOnceIsAnErrorAfterOneStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, starts := counted(time.Minute)
		_, err := all.lease(t.Context(), map[string]any{"crashes": true})
		require.ErrorContains(t, err, "exited right after it started")
		assert.EqualValues(t, 1, starts.Load())
	})
}

func TestOnlyAReadThatLostItsProcessIsRepeatedAndOnlyOnce(t *testing.T) {
	lost := fmt.Errorf("failed to observe: %w", status.Error(codes.Unavailable, "EOF"))
	for name, results := range map[string][]error{
		"works": {nil}, "refused": {errors.New("AccessDenied")}, "lost once": {lost, nil}, "lost twice": {lost, lost},
	} {
		synctest.Test(t, func(t *testing.T) {
			all, starts := counted(time.Minute)
			e, err := all.lease(t.Context(), nil)
			require.NoError(t, err)
			calls := 0
			e, err = e.retry(t.Context(), func(current *leased) error {
				assert.False(t, current.Exited(), name)
				calls++
				return results[calls-1]
			})
			assert.Equal(t, results[len(results)-1], err, name)
			assert.EqualValues(t, len(results), starts.Load(), name)
			e.release()
			time.Sleep(time.Minute)
			assert.True(t, e.Exited(), name)
		})
	}
}
