package request

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// readRPC reads a request that names its operation: in a header, at the end of its path, or in a form.
func (in *reading) readRPC() error {
	header := in.request.Header
	switch {
	case header.Get("X-Amz-Target") != "":
		return in.readTargeted()
	case header.Get("Smithy-Protocol") == smithyCBORName:
		in.protocol = smithyCBOR
		return in.readDocument(path.Base(in.request.URL.Path), cborFields)
	case in.query.Has("Action") || in.postsForm():
		return in.readForm()
	}
	switch in.Service {
	case "route53", "cloudfront":
		in.protocol = queryXML
	case "s3express", "s3-object-lambda":
		in.protocol = s3XML
	default:
		in.protocol = restJSON
	}
	in.unnamed()
	return nil
}

func (in *reading) readTargeted() error {
	target, contentType := in.request.Header.Get("X-Amz-Target"), in.request.Header.Get("Content-Type")
	operation := target[strings.LastIndex(target, ".")+1:]
	if service, known := targets[strings.TrimSuffix(target, "."+operation)]; known && in.Service == unknownService {
		in.Service = service
	}
	if strings.Contains(contentType, "cbor") {
		in.protocol = amazonCBOR
		return in.readDocument(operation, cborFields)
	}
	in.protocol = json11
	if strings.HasSuffix(contentType, "json-1.0") {
		in.protocol = json10
	}
	return in.readDocument(operation, jsonFields)
}

// readDocument reads the body only if a rule will look at it.
func (in *reading) readDocument(operation string, decode func([]byte) fields) error {
	if _, known := services[in.Service][operation]; known {
		in.Operation = operation
		data, err := in.body()
		if err != nil {
			return err
		}
		in.fields = decode(data)
	}
	in.apply(operation)
	return nil
}

// postsForm reports whether the body is a form. An upload to S3 may have the same type, but it is a PUT.
func (in *reading) postsForm() bool {
	if in.request.Method != http.MethodPost {
		return false
	}
	for _, takesForms := range versions {
		if in.Service == takesForms {
			return true
		}
	}
	return strings.HasPrefix(in.request.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
}

func (in *reading) readForm() error {
	in.protocol = queryXML
	form := url.Values{}
	if in.postsForm() {
		data, err := in.body()
		if err != nil {
			return err
		}
		// The pairs that can be read still count.
		form, _ = url.ParseQuery(string(data))
	}
	maps.Copy(form, in.query)
	in.fields = formFields(form)
	if in.AccessKey == "" {
		in.AccessKey = form.Get("AWSAccessKeyId")
	}
	if in.Service == unknownService {
		in.Service = in.formService()
	}
	if in.Service == "ec2" {
		in.protocol = ec2XML
	}
	in.apply(form.Get("Action"))
	return nil
}
