package kube

import "golang.org/x/sync/errgroup"

// Each works on several items at a time, which an API server takes well, and returns the first error.
func Each[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}
