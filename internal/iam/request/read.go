package request

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
)

// reading is a Call in the making.
type reading struct {
	Call
	request *http.Request
	account string
	query   url.Values
	// fields are the parameters of the operation, wherever the protocol puts them.
	fields fields
	// context has the condition keys that all of the service's own actions get.
	context iam.Context
	// tagged is set if the fields have tags to add.
	tagged bool
}

// Read works out what a request needs. Names in it are taken to be of the account. It does not verify a signature.
//
// It leaves the body whole and readable from its start, even if it fails. It does not read S3's objects or a
// function's payload. Any other body that is larger than AWS accepts gives an [http.MaxBytesError].
// A body that cannot be parsed is no error: its call needs the action on an unknown resource.
//
// For an operation that it has no rule for, it gives the action of that name with no resource. If it cannot even
// name the operation, as in most services that tell operations apart by their paths, the action is "SERVICE:*".
func Read(r *http.Request, account string) (Call, error) {
	in := &reading{request: r, account: account, query: r.URL.Query(), fields: fields{}, context: iam.Context{}}
	in.head = r.Method == http.MethodHead
	in.readSignature()
	if in.Region == "" {
		in.Region = hostRegion(r.Host)
	}
	if in.forEmulator() {
		return Call{AccessKey: in.AccessKey, Region: in.Region}, nil
	}
	if err := in.read(); err != nil {
		return in.Call, fmt.Errorf("cannot read the request: %w", err)
	}
	return in.Call, nil
}

func (in *reading) read() error {
	if in.Service == "" {
		in.Service = in.unsignedService()
	}
	switch in.Service {
	case "s3":
		return in.readS3()
	case "apigateway":
		return in.readAPIGateway()
	case "lambda":
		return in.readREST(lambdaRoutes)
	case "eks":
		return in.readREST(eksRoutes)
	}
	return in.readRPC()
}

var emulatorPaths = map[string]bool{"_localstack": true, "_aws": true, "_localstack_lambda": true, "moto-api": true}

// forEmulator reports whether a request is for something other than an API of AWS.
func (in *reading) forEmulator() bool {
	host, path := in.request.Host, in.request.URL.Path
	if in.Service == "" || in.Service == "execute-api" || in.Service == "lambda" {
		if strings.Contains(host, ".execute-api.") || strings.Contains(host, ".lambda-url.") {
			return true
		}
	}
	first := firstSegment(path)
	if first == "restapis" && in.Service != "s3" {
		segments := strings.Split(path, "/")
		return len(segments) > 4 && segments[4] == "_user_request_"
	}
	// In a bucket that the host names, such a path is a key like any other.
	return emulatorPaths[first] && HostBucket(host) == ""
}

func firstSegment(path string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return first
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

// isName is true for a text that could name a table or a stream.
func isName(text string) bool { return text != "" && strings.TrimLeft(text, nameCharacters) == "" }

// isWord is true for a text that could name a service, a region or an operation.
func isWord(text string) bool { return len(text) <= 100 && isName(text) }

// methodAndPath stands for the name of an operation.
func (in *reading) methodAndPath() string {
	first := firstSegment(in.request.URL.Path)
	if !isWord(first) {
		first = ""
	}
	return in.request.Method + " /" + first
}

// unnamed is for an operation that awslab cannot name.
func (in *reading) unnamed() {
	in.Operation = in.methodAndPath()
	in.need("*", unknown)
}
