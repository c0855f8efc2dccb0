package gateway

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"

	"k8s-lab.local/awslab/internal/iam/request"
)

func newProxy(o Options, d *dialer) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = o.Emulator.Scheme, o.Emulator.Host
			// The proxy would drop what it cannot parse, and these headers.
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			for name, values := range r.In.Header {
				if strings.HasPrefix(name, "X-Forwarded-") {
					r.Out.Header[name] = values
				}
			}
			if !o.KeepHost {
				r.Out.Host = o.Emulator.Host
			}
			r.Out.Header.Del("Expect")
			r.Out.Header.Set(passedHeader, "1")
		},
		// An object that is stored compressed must arrive so.
		Transport:      &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64, DialContext: d.dial},
		ModifyResponse: d.note,
		BufferPool:     &buffers{},
		ErrorLog:       log.New(io.Discard, "", 0),
		ErrorHandler:   func(w http.ResponseWriter, _ *http.Request, err error) { unavailable(w, err) },
	}
}

// bucketIntoPath moves a bucket's name from the host to the path, so that every emulator uses the bucket that was judged.
func bucketIntoPath(r *http.Request, host string) {
	bucket := request.HostBucket(r.Host)
	if bucket != "" {
		r.Host = host
		r.URL.Path, r.URL.RawPath = "/"+bucket+r.URL.Path, "/"+bucket+r.URL.EscapedPath()
	}
}

// buffers spares each small call a buffer of its own.
type buffers struct{ pool sync.Pool }

func (b *buffers) Get() []byte {
	if buffer, ok := b.pool.Get().(*[]byte); ok {
		return *buffer
	}
	return make([]byte, 32<<10)
}

func (b *buffers) Put(buffer []byte) { b.pool.Put(&buffer) }

// errorSize is how much of a failure's body is held back to find its code.
const errorSize = 2 << 10

// answer passes an answer on, and says what it was before the caller has it.
type answer struct {
	http.ResponseWriter
	// answered gets the status and, for a failure, its code.
	answered func(status int, code string)
	// instead may write another answer in the place of a failure, and then returns true.
	instead func(status int, code string) bool

	status int
	// held is the start of a failure's body, until that is sent.
	held bytes.Buffer
	sent bool
	// replaced is true once the other answer has been written.
	replaced bool
}

func (a *answer) WriteHeader(status int) {
	if status < http.StatusOK || a.status != 0 {
		return
	}
	a.status = status
	if status < http.StatusBadRequest {
		a.send("")
	}
}

func (a *answer) Write(data []byte) (int, error) {
	a.WriteHeader(http.StatusOK)
	switch {
	case a.replaced:
		return len(data), nil
	case a.sent:
		return a.ResponseWriter.Write(data)
	}
	a.held.Write(data)
	if a.held.Len() >= errorSize {
		a.finish()
	}
	return len(data), nil
}

// FlushError lets a stream of events through as it comes.
func (a *answer) FlushError() error {
	if !a.sent {
		return nil
	}
	return http.NewResponseController(a.ResponseWriter).Flush()
}

// Unwrap lets the proxy take over the connection of a WebSocket.
func (a *answer) Unwrap() http.ResponseWriter { return a.ResponseWriter }

// finish sends a failure that is still held.
func (a *answer) finish() {
	if a.sent || a.status == 0 {
		return
	}
	status, start := a.status, a.held.Bytes()
	code := request.ErrorCode(a.Header(), start)
	instead := a.instead
	a.instead, a.status, a.held = nil, 0, bytes.Buffer{}
	if instead != nil && instead(status, code) {
		a.finish()
		a.replaced = true
		return
	}
	a.status = status
	a.send(code)
	_, _ = a.ResponseWriter.Write(start)
}

func (a *answer) send(code string) {
	a.sent = true
	if a.answered != nil {
		a.answered(a.status, code)
	}
	header := a.Header()
	for name, values := range header {
		// Go gives names capitals, and some SDKs would hand those on as the keys of an object's metadata.
		if strings.HasPrefix(name, "X-Amz-Meta-") {
			delete(header, name)
			header[strings.ToLower(name)] = values
		}
	}
	if header.Get("Content-Type") == "" {
		// Go would guess one.
		header["Content-Type"] = nil
	}
	a.ResponseWriter.WriteHeader(a.status)
}
