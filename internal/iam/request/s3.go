package request

import (
	"net/http"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
)

// s3Call is a request to S3.
type s3Call struct {
	*reading
	bucket, key string
	// form has the fields of an upload from a browser, under the names of the headers that they stand for.
	form http.Header
}

func (in *reading) readS3() error {
	in.protocol = s3XML
	r := in.request
	if strings.HasPrefix(r.URL.Path, s3ControlPath) && r.Header.Get("X-Amz-Account-Id") != "" {
		return in.readS3Control()
	}
	c := s3Call{reading: in, bucket: HostBucket(r.Host), key: strings.TrimPrefix(r.URL.Path, "/")}
	if c.bucket == "" {
		c.bucket, c.key, _ = strings.Cut(c.key, "/")
	}
	c.setSignatureKeys()
	switch {
	case r.Method == http.MethodOptions:
		// A browser asks this before a call, and never signs it.
		in.Operation = "OptionsObject"
		return nil
	case c.bucket == "" && r.Method == http.MethodGet:
		in.Operation = "ListBuckets"
		in.need("ListAllMyBuckets", in.objectARN("*", ""))
		return nil
	case c.bucket == "":
		c.unnamed()
		return nil
	case c.key == "":
		return c.readOperation(bucketOperations)
	}
	return c.readOperation(objectOperations)
}

// s3Operation is told from the others on a bucket or an object by its method and by what its URL's query has.
type s3Operation struct {
	method string
	// parameters must all be in the query. They have spaces between them.
	parameters string
	name       string
	action     string
	// read takes over from the action, if it is set.
	read func(s3Call) error
}

// readOperation takes the first operation that fits.
func (c s3Call) readOperation(operations []s3Operation) error {
	for _, o := range operations {
		if o.method != c.request.Method || !c.hasParameters(o.parameters) {
			continue
		}
		c.Operation = o.name
		if o.read != nil {
			return o.read(c)
		}
		c.needOn(o.action, c.key, c.query.Get("versionId"))
		return nil
	}
	c.unnamed()
	return nil
}

func (c s3Call) hasParameters(names string) bool {
	for name := range strings.FieldsSeq(names) {
		if !c.query.Has(name) {
			return false
		}
	}
	return true
}

// versioned has the actions that have another name for one version of an object.
var versioned = map[string]string{
	"GetObject": "GetObjectVersion", "DeleteObject": "DeleteObjectVersion",
	"GetObjectAcl": "GetObjectVersionAcl", "PutObjectAcl": "PutObjectVersionAcl",
	"GetObjectTagging": "GetObjectVersionTagging", "PutObjectTagging": "PutObjectVersionTagging",
	"DeleteObjectTagging": "DeleteObjectVersionTagging", "GetObjectAttributes": "GetObjectVersionAttributes",
}

// needOn adds an action on an object, or on the bucket if there is no key.
func (c s3Call) needOn(action, key, version string) iam.Context {
	resource := c.objectARN(c.bucket, key)
	forVersion, differs := versioned[action]
	if !differs || version == "" {
		return c.need(action, resource)
	}
	context := c.need(forVersion, resource)
	context["s3:versionid"] = []string{version}
	return context
}

// objectARN is that of the bucket if there is no key.
func (in *reading) objectARN(bucket, key string) string {
	if key == "" {
		return in.arnIn("s3", "", "", bucket)
	}
	return in.arnIn("s3", "", "", bucket+"/"+key)
}

// header also looks in the URL's query, where a presigned request may have it.
func (c s3Call) header(name string) string {
	if c.form != nil {
		return c.form.Get(name)
	}
	if value := c.request.Header.Get(name); value != "" {
		return value
	}
	for parameter, values := range c.query {
		if strings.EqualFold(parameter, name) {
			return values[0]
		}
	}
	return ""
}

// setHeaders gives the condition keys that are named after headers. It reports whether the request has any of them.
func (c s3Call) setHeaders(names ...string) (found bool) {
	for _, name := range names {
		if value := c.header(name); value != "" {
			c.set("s3:"+name, value)
			found = true
		}
	}
	return found
}

func (c s3Call) setSignatureKeys() {
	// A lab has one account.
	c.set("s3:ResourceAccount", c.account)
	c.setHeaders("x-amz-content-sha256")
	scheme, _, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	switch {
	case c.AccessKey == "":
	case scheme == signatureV2 || scheme == signatureV4:
		c.setSignature("REST-HEADER", scheme)
	case c.query.Has("X-Amz-Credential"):
		c.setSignature("REST-QUERY-STRING", signatureV4)
	case c.query.Has("AWSAccessKeyId"):
		c.setSignature("REST-QUERY-STRING", signatureV2)
	}
}

const (
	signatureV2 = "AWS"
	signatureV4 = "AWS4-HMAC-SHA256"
)

func (c s3Call) setSignature(place, version string) {
	c.set("s3:authType", place)
	c.set("s3:signatureversion", version)
}
