package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/kube"
)

// Fetch returns the gateway's calls that follow a number, as trace.Fetch does.
type Fetch func(ctx context.Context, after uint64) (trace.Page, error)

const (
	// The gateway keeps only so many calls, so they are fetched as they come.
	interval = 2 * time.Second
	patience = 30 * time.Second
)

var errLost = errors.New("the gateway has lost some of the calls, as when LocalStack restarts; run the test again")

// Recorder keeps the calls that the provider makes between its Start and its Stop.
type Recorder struct {
	fetch Fetch
	last  uint64
	// calls has one of each, and known has the same as text.
	calls []trace.Call
	known map[string]bool
	// err is why the calls are not all there.
	err error
	// halt ends the fetching in the background. It is nil if there is none.
	halt func()
}

// Start begins a record with the gateway's next call. It fails if there is no gateway.
func Start(ctx context.Context, fetch Fetch) (*Recorder, error) {
	r := &Recorder{fetch: fetch, last: trace.Now, known: map[string]bool{}}
	if err := r.insist(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.follow(ctx)
	}()
	r.halt = func() {
		cancel()
		<-done
	}
	return r, nil
}

func (r *Recorder) follow(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
			// After a failure, the next fetch gets the same calls, or hears that they are lost.
			_ = r.read(ctx)
		}
	}
}

func (r *Recorder) read(ctx context.Context) error {
	page, err := r.fetch(ctx, r.last)
	if err != nil {
		return err
	}
	if page.Lost {
		r.err = errLost
	}
	r.last = page.Last
	for _, call := range page.Calls {
		call.Time = time.Time{}
		text := fmt.Sprint(call)
		if call.Caller == trace.Provider && !r.known[text] {
			r.known[text] = true
			r.calls = append(r.calls, call)
		}
	}
	return nil
}

// insist is read until it works, or until it is plain that it will not.
func (r *Recorder) insist(ctx context.Context) error {
	err := kube.Poll(ctx, patience, func(ctx context.Context) error {
		err := r.read(ctx)
		if errors.Is(err, trace.ErrNoGateway) {
			return kube.Final(err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot read the provider's calls: %w", err)
	}
	return nil
}

// Stop ends the record, if that has not ended yet. It returns one of each call, or an error if some may be missing.
func (r *Recorder) Stop(ctx context.Context) ([]trace.Call, error) {
	if r.halt != nil {
		r.halt()
		r.halt = nil
		if err := r.insist(ctx); err != nil {
			r.err = err
		}
	}
	return r.calls, r.err
}
