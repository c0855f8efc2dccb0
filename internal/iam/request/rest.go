package request

import (
	"net/http"
	"net/url"
	"strings"
)

// routes tell the operations of a service apart by method and path.
type routes []route

type route struct {
	// segments may be {Name}, which takes any one and puts it in that field.
	segments []string
	// parameter must be in the URL's query, if it is set.
	parameter string
	// operations has the operation of each method.
	operations map[string]string
}

// at is the route of a path. Its operations are written as "GET GetThing PUT PutThing".
func at(path, operations string) route {
	path, parameter, _ := strings.Cut(path, "?")
	r := route{segments: strings.Split(strings.Trim(path, "/"), "/"), parameter: parameter}
	r.operations = map[string]string{}
	words := strings.Fields(operations)
	for i := 0; i < len(words); i += 2 {
		r.operations[words[i]] = words[i+1]
	}
	return r
}

// find returns the operation of the first route that fits, if any does, and the fields that are in the path.
func (all routes) find(request *http.Request) (string, fields) {
	segments := strings.Split(strings.Trim(request.URL.EscapedPath(), "/"), "/")
	for _, r := range all {
		if !r.matches(segments) || r.parameter != "" && !request.URL.Query().Has(r.parameter) {
			continue
		}
		inPath := fields{}
		for i, segment := range r.segments {
			if strings.HasPrefix(segment, "{") {
				// EscapedPath gives only valid escapes.
				inPath[strings.Trim(segment, "{}")], _ = url.PathUnescape(segments[i])
			}
		}
		return r.operations[request.Method], inPath
	}
	return "", nil
}

func (r route) matches(segments []string) bool {
	if len(segments) != len(r.segments) {
		return false
	}
	for i, segment := range r.segments {
		if segment != segments[i] && !strings.HasPrefix(segment, "{") {
			return false
		}
	}
	return true
}

// readREST reads a request to a service that has routes and takes JSON.
func (in *reading) readREST(all routes) error {
	in.protocol = restJSON
	operation, inPath := all.find(in.request)
	in.Operation = operation
	if r, known := services[in.Service][operation]; known && !r.streams {
		if err := in.readJSON(); err != nil {
			return err
		}
	}
	for name, value := range inPath {
		in.fields[name] = value
	}
	in.apply(operation)
	return nil
}

// readJSON takes the fields from the body and the URL's query.
func (in *reading) readJSON() error {
	data, err := in.body()
	if err != nil {
		return err
	}
	in.fields = jsonFields(data)
	for name, values := range in.query {
		if in.fields[name] != nil {
			continue
		}
		var items []any
		for _, value := range values {
			items = append(items, value)
		}
		in.fields[name] = items
	}
	return nil
}
