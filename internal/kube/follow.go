package kube

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"

	"k8s.io/client-go/rest"
)

// ErrReplaced is the error of a call to a cluster whose place in the kubeconfig another has taken.
var ErrReplaced = errors.New("the cluster has gone, and its context now leads to another; run the command again")

// Unreachable reports whether a call failed because no connection could be made, so that it had no effect.
func Unreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// follower keeps a client on its cluster. A lab's API server gets a new port at each start, which the kubeconfig has.
type follower struct {
	kubeconfig, context string
	// authority tells the cluster from others.
	authority []byte
	// host is set once the cluster has moved.
	host atomic.Pointer[string]
}

func newFollower(kubeconfig, contextName string, config *rest.Config) *follower {
	return &follower{kubeconfig: kubeconfig, context: contextName, authority: config.CAData}
}

// find reads where the cluster is now. A kubeconfig that does not tell, as during a start, leaves it where it was.
func (f *follower) find() error {
	raw, err := Rules(f.kubeconfig).Load()
	if err != nil {
		return nil //nolint:nilerr // the kubeconfig is being written
	}
	config, err := configOf(raw, f.context)
	if err != nil || len(f.authority) == 0 {
		return nil //nolint:nilerr // the context is not there yet
	}
	if !bytes.Equal(config.CAData, f.authority) {
		return ErrReplaced
	}
	server, err := url.Parse(config.Host)
	if err == nil && server.Host != "" {
		f.host.Store(&server.Host)
	}
	return nil
}

// aim returns a copy of a request, for the cluster's last known address.
func (f *follower) aim(request *http.Request) *http.Request {
	aimed := request.Clone(request.Context())
	host := f.host.Load()
	if host != nil {
		aimed.URL.Host, aimed.Host = *host, *host
	}
	return aimed
}

func (f *follower) wrap(next http.RoundTripper) http.RoundTripper { return following{f, next} }

type following struct {
	*follower
	next http.RoundTripper
}

func (f following) WrappedRoundTripper() http.RoundTripper { return f.next }

func (f following) RoundTrip(request *http.Request) (*http.Response, error) {
	first := f.aim(request)
	response, err := f.next.RoundTrip(first)
	if err == nil || request.Context().Err() != nil {
		return response, err
	}
	if err := f.find(); err != nil {
		return nil, err
	}
	second := f.aim(request)
	if !Unreachable(err) || second.URL.Host == first.URL.Host {
		return nil, err
	}
	if request.Body != nil {
		if request.GetBody == nil {
			return nil, err
		}
		second.Body, err = request.GetBody()
		if err != nil {
			return nil, err
		}
	}
	return f.next.RoundTrip(second)
}
