// Package gateway stands in front of a lab's emulator. It denies the calls that AWS would deny, by the policies
// that the emulator holds, and records every call.
//
// It is no defence against a hostile caller: it checks no signature, and anyone can use the administrator's key.
package gateway

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"time"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/iam/request"
)

// passedHeader marks a request that a gateway has let through, so that the next neither judges nor records it.
const passedHeader = "X-Awslab-Passed"

// Options configure a Gateway.
type Options struct {
	// Emulator is the URL that calls go on to.
	Emulator *url.URL
	// KeepHost passes on the host that the caller has named, from which LocalStack makes the URLs in its answers.
	KeepHost bool
	// Mode is one of iam.Modes.
	Mode string
	// Record gets each call before its caller has the answer.
	Record func(trace.Call)
}

// Gateway is an http.Handler.
type Gateway struct {
	Options
	proxy  *httputil.ReverseProxy
	dialer *dialer
	views  *views
}

// New makes a gateway.
func New(o Options) *Gateway {
	d := newDialer(o.Emulator)
	return &Gateway{Options: o, proxy: newProxy(o, d), dialer: d, views: &views{endpoint: o.Emulator.String()}}
}

// exchange is one call on its way through.
type exchange struct {
	request *http.Request
	call    request.Call
	caller  caller
	record  trace.Call
	// refusal is the message of the first denial.
	refusal string
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer g.dialer.replaceEnded()
	out := &answer{ResponseWriter: w}
	defer out.finish()
	if r.Header.Get(passedHeader) != "" {
		g.proxy.ServeHTTP(out, r)
		return
	}
	call, err := request.Read(r, awsapi.LabAccountID)
	if err != nil {
		http.Error(out, err.Error(), http.StatusBadRequest)
		return
	}
	if call.Service == "" || call.AccessKey == ownKey {
		g.proxy.ServeHTTP(out, r)
		return
	}
	if call.Service == "s3" {
		bucketIntoPath(r, g.Emulator.Host)
	}
	x := &exchange{request: r, call: call}
	x.record = trace.Call{Time: time.Now(), Region: call.Region, Service: call.Service, Operation: call.Operation}
	out.answered = func(status int, code string) {
		x.record.Status, x.record.Error = status, code
		if status == http.StatusServiceUnavailable && r.Context().Err() != nil {
			x.record.Error = "CanceledByCaller"
		}
		g.Record(x.record)
	}
	g.answer(out, x)
}

func (g *Gateway) answer(w *answer, x *exchange) {
	err := g.judge(x, x.call.Needs)
	switch {
	case err != nil:
		unavailable(w, fmt.Errorf("cannot read the policies: %w", err))
	case x.caller.unknown && g.Mode == iam.Enforce:
		discardBody(x.request)
		x.call.RefuseKey(w)
	case x.refusal != "" && g.Mode == iam.Enforce:
		discardBody(x.request)
		x.call.Refuse(w, x.refusal)
	case x.call.Service == "sts" && x.call.Operation == "GetCallerIdentity" && x.caller.byName:
		sayIdentity(w, x.caller)
	default:
		g.forward(w, x)
	}
}

// forward passes a call on. S3 tells only a caller who may list a bucket that a key is not in it.
func (g *Gateway) forward(w *answer, x *exchange) {
	if x.call.ToMiss != nil && g.asksPolicies(x.caller) {
		w.instead = func(status int, code string) bool {
			if status != http.StatusNotFound || slices.Contains([]string{"NoSuchBucket", "NoSuchVersion"}, code) {
				return false
			}
			err := g.judge(x, append(x.call.Needs, *x.call.ToMiss))
			if err != nil || x.refusal == "" || g.Mode != iam.Enforce {
				return false
			}
			clear(w.Header())
			x.call.Refuse(w, x.refusal)
			return true
		}
	}
	g.proxy.ServeHTTP(w, x.request)
}

// discardBody reads what a caller is sending, who would otherwise see a broken connection rather than the denial.
func discardBody(r *http.Request) {
	if r.Header.Get("Expect") == "" {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

// unavailable gives an answer after which the SDKs try again.
func unavailable(w http.ResponseWriter, err error) {
	http.Error(w, "awslab's gateway: "+err.Error(), http.StatusServiceUnavailable)
}
