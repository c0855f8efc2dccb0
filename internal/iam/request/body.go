package request

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
)

const megabyte = 1 << 20

// bodyLimit is a little over what AWS accepts of a service, with room for the encoding.
func bodyLimit(service string) int64 {
	switch service {
	case "lambda":
		// A zip file of 50 MB, in base64.
		return 70 * megabyte
	case "dynamodb", "kinesis":
		return 17 * megabyte
	}
	return 8 * megabyte
}

// body reads the whole body, and puts it back.
func (in *reading) body() ([]byte, error) {
	r, limit := in.request, bodyLimit(in.Service)
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	data, err := readAtMost(r.Body, limit, r.ContentLength)
	if err != nil {
		in.putBack(data)
		return nil, err
	}
	// net/http knows this type to be in memory, so a proxy sends it in one piece with the headers.
	r.Body = io.NopCloser(bytes.NewReader(data))
	if r.Header.Get("Content-Encoding") != "gzip" {
		return data, nil
	}
	// SDKs compress large calls to CloudWatch.
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readAtMost(unzipped, limit, 0)
}

// readAtMost returns what it has read even if it fails.
func readAtMost(from io.Reader, limit, expected int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, max(expected, 0)+bytes.MinRead))
	size, err := buffer.ReadFrom(io.LimitReader(from, limit+1))
	if size > limit {
		err = &http.MaxBytesError{Limit: limit}
	}
	return buffer.Bytes(), err
}

// putBack restores the start of a body that has been read in part.
func (in *reading) putBack(start []byte) {
	rest := in.request.Body
	in.request.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), rest), rest}
}
