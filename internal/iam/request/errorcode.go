package request

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// errorStart is how much of a body ErrorCode looks at.
const errorStart = 2 << 10

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.]{0,79}$`)

// ErrorCode returns the code of a failed answer, such as NoSuchKey, from its headers or the start of its body.
// It is empty if there is none, or if what stands in its place is not a short identifier.
func ErrorCode(header http.Header, start []byte) string {
	for _, name := range []string{"X-Amzn-Query-Error", "X-Amzn-Errortype", "X-Amz-Error-Code"} {
		if code := bareCode(header.Get(name)); code != "" {
			return code
		}
	}
	start = start[:min(len(start), errorStart)]
	text := bytes.TrimSpace(start)
	switch {
	case bytes.HasPrefix(text, []byte("<")):
		return bareCode(xmlCode(text))
	case bytes.HasPrefix(text, []byte("{")):
		return bareCode(jsonCode(text))
	}
	return bareCode(cborCode(start))
}

// bareCode drops what may be around a code: NAMESPACE#CODE, CODE:URL and CODE;Sender.
func bareCode(code string) string {
	code, _, _ = strings.Cut(code, ";")
	code, _, _ = strings.Cut(code, ":")
	code = code[strings.LastIndex(code, "#")+1:]
	if !identifier.MatchString(code) {
		return ""
	}
	return code
}

func xmlCode(start []byte) string {
	_, rest, _ := bytes.Cut(start, []byte("<Code>"))
	code, _, closed := bytes.Cut(rest, []byte("</Code>"))
	if !closed {
		return ""
	}
	return string(code)
}

// jsonCode reads one field at a time, because the document may be cut short.
func jsonCode(start []byte) (code string) {
	decoder := json.NewDecoder(bytes.NewReader(start))
	// This is the opening brace.
	_, _ = decoder.Token()
	for {
		name, err := decoder.Token()
		var value any
		if err != nil || decoder.Decode(&value) != nil {
			return code
		}
		text, _ := value.(string)
		switch name {
		case "__type":
			return text
		case "code", "Code":
			code = text
		}
	}
}

// cborCode reads what follows the field's name, which CBOR writes after a byte that gives its length.
func cborCode(start []byte) string {
	_, rest, _ := bytes.Cut(start, []byte("\x66__type"))
	var code string
	if _, err := cbor.UnmarshalFirst(rest, &code); err != nil {
		return ""
	}
	return code
}
