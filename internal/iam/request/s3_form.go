package request

import (
	"bytes"
	"encoding/xml"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
)

// formLimit bounds what is read of an upload from a browser. S3 accepts 20 KB of fields before the file.
const formLimit = 64 << 10

// postObject reads an upload from a browser, whose signature and key are among the fields of a form.
func postObject(c s3Call) error {
	form, filename, err := c.readUploadForm()
	if err != nil {
		return err
	}
	switch {
	case form.Get("X-Amz-Credential") != "":
		c.readCredential(form.Get("X-Amz-Credential"))
		c.Service = "s3"
		c.setSignature("POST", signatureV4)
	case form.Get("AWSAccessKeyId") != "":
		c.AccessKey = form.Get("AWSAccessKeyId")
		c.setSignature("POST", signatureV2)
	}
	c.key = strings.ReplaceAll(form.Get("key"), "${filename}", filename)
	if c.key == "" {
		c.need("PutObject", unknown)
		return nil
	}
	if acl := form.Get("acl"); acl != "" {
		form.Set("x-amz-acl", acl)
	}
	if tagging := form.Get("tagging"); tagging != "" {
		form.Set("x-amz-tagging", tagsAsHeader(tagging))
	}
	c.form = form
	return putObject(c)
}

// readUploadForm returns the fields before the file, as far as they can be parsed, and the file's name.
func (c s3Call) readUploadForm() (form http.Header, filename string, _ error) {
	form = http.Header{}
	// A type that cannot be parsed has no boundary.
	_, options, _ := mime.ParseMediaType(c.request.Header.Get("Content-Type"))
	if options["boundary"] == "" || c.request.Body == nil {
		return form, "", nil
	}
	var start bytes.Buffer
	defer func() { c.putBack(start.Bytes()) }()
	parts := multipart.NewReader(io.TeeReader(io.LimitReader(c.request.Body, formLimit), &start), options["boundary"])
	for {
		part, err := parts.NextRawPart()
		if err != nil {
			break
		}
		if strings.EqualFold(part.FormName(), "file") {
			return form, part.FileName(), nil
		}
		value, err := io.ReadAll(part)
		if err != nil {
			break
		}
		form.Set(part.FormName(), string(value))
	}
	if start.Len() == formLimit {
		return nil, "", &http.MaxBytesError{Limit: formLimit}
	}
	return form, "", nil
}

// tagsAsHeader turns the XML of a form's tags into the query that a header would have.
func tagsAsHeader(document string) string {
	var tagging xmlTagging
	// What cannot be parsed, S3 will refuse.
	_ = xml.Unmarshal([]byte(document), &tagging)
	pairs := url.Values{}
	for _, tag := range tagging.Tags {
		pairs.Set(tag.Key, tag.Value)
	}
	return pairs.Encode()
}
