package kube

import (
	"errors"
	"net/http"
	"strings"

	"k8s.io/client-go/rest"
)

// ReadOnly returns a client of the same cluster that refuses to change it.
func (c *Client) ReadOnly() (*Client, error) {
	config := rest.CopyConfig(c.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })
	return newClient(config, c.Context)
}

// ErrReadOnly is the error of a write through a read-only client.
var ErrReadOnly = errors.New("a check may only read; make the write a resource or a step")

type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	// An access review is a POST, but the API server stores nothing of it.
	if request.Method != http.MethodGet && !strings.Contains(request.URL.Path, "/apis/authorization.k8s.io/") {
		return nil, ErrReadOnly
	}
	return r.next.RoundTrip(request)
}
