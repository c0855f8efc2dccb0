package gateway

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

// spareAge is how long a connection waits for a call. No emulator restarts so fast that a call would get a dead one.
const spareAge = time.Second

// dialer connects to the emulator. The stand-in ends its connection with each answer, and a new one takes about as
// long as all the gateway's work. So the next is made ahead, while the caller is busy with that answer.
type dialer struct {
	net.Dialer
	address string
	// spares hands over the connections that were made ahead.
	spares chan net.Conn
	// ended is true if the emulator has ended a connection that has not been replaced.
	ended atomic.Bool
}

func newDialer(emulator *url.URL) *dialer {
	port := cmp.Or(emulator.Port(), emulator.Scheme)
	return &dialer{address: net.JoinHostPort(emulator.Hostname(), port), spares: make(chan net.Conn)}
}

func (d *dialer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	select {
	case spare := <-d.spares:
		return spare, nil
	default:
		return d.DialContext(ctx, network, address)
	}
}

// note sees each answer of the emulator.
func (d *dialer) note(answer *http.Response) error {
	if answer.Close {
		d.ended.Store(true)
	}
	return nil
}

// replaceEnded does nothing for an emulator that keeps its connections.
func (d *dialer) replaceEnded() {
	if d.ended.Swap(false) {
		go d.offerSpare()
	}
}

func (d *dialer) offerSpare() {
	ctx, cancel := context.WithTimeout(context.Background(), spareAge)
	defer cancel()
	spare, err := d.DialContext(ctx, "tcp", d.address)
	if err != nil {
		// The next call meets the same error, and reports it.
		return
	}
	select {
	case d.spares <- spare:
	case <-ctx.Done():
		_ = spare.Close()
	}
}
