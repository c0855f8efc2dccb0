package run

import "context"

// Interruptible returns when work does, or when ctx ends. It is for work that cannot or must not be cancelled, such as
// a parser's. That work goes on in the background, so it must be safe to abandon.
func Interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
