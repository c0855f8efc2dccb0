package request

import (
	"crypto/rand"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// protocol decides the shape of an error.
type protocol int

const (
	restJSON protocol = iota
	json10
	json11
	// amazonCBOR is JSON's protocol in CBOR, which the Java SDK speaks to Kinesis.
	amazonCBOR
	smithyCBOR
	// queryXML is also the shape of the errors of S3 Control, Route 53 and CloudFront.
	queryXML
	ec2XML
	s3XML
)

const smithyCBORName = "rpc-v2-cbor"

var contentTypes = map[protocol]string{
	restJSON: "application/json", json10: "application/x-amz-json-1.0", json11: "application/x-amz-json-1.1",
	amazonCBOR: "application/x-amz-cbor-1.1", smithyCBOR: "application/cbor",
	queryXML: "text/xml", ec2XML: "text/xml", s3XML: "application/xml",
}

// refusal is an error as each family of protocols names it.
type refusal struct {
	status            int
	xmlCode, jsonCode string
	message           string
}

// Refuse answers that the call is not allowed, with the status and code that its service uses.
func (c Call) Refuse(w http.ResponseWriter, message string) {
	r := refusal{http.StatusForbidden, "AccessDenied", "AccessDeniedException", message}
	switch c.Service {
	case "sns":
		r.xmlCode = "AuthorizationError"
	case "ec2":
		r.xmlCode = "UnauthorizedOperation"
	}
	c.answer(w, r)
}

// RefuseKey answers that the call's access key is not valid.
func (c Call) RefuseKey(w http.ResponseWriter) {
	r := refusal{
		http.StatusForbidden, "InvalidClientTokenId", "UnrecognizedClientException",
		"The security token included in the request is invalid.",
	}
	switch c.Service {
	case "s3":
		r.xmlCode, r.message = "InvalidAccessKeyId", "The AWS Access Key Id you provided does not exist in our records."
	case "ec2":
		r.status, r.xmlCode = http.StatusUnauthorized, "AuthFailure"
		r.message = "AWS was not able to validate the provided access credentials"
	}
	c.answer(w, r)
}

func (c Call) answer(w http.ResponseWriter, r refusal) {
	header, id := w.Header(), rand.Text()
	var body []byte
	switch c.protocol {
	case s3XML, queryXML, ec2XML:
		body = c.xmlError(r, id)
	default:
		body = c.documentError(r)
		header.Set("X-Amzn-Errortype", r.jsonCode)
		if c.Service == "sqs" || c.Service == "cloudwatch" {
			// These once took forms, and SDKs still report the codes of that time.
			header.Set("X-Amzn-Query-Error", r.xmlCode+";Sender")
		} else if c.protocol != restJSON {
			r.status = http.StatusBadRequest
		}
	}
	if c.protocol == smithyCBOR {
		header.Set("Smithy-Protocol", smithyCBORName)
	}
	if c.Service == "s3" {
		header.Set("X-Amz-Request-Id", id)
	} else {
		header.Set("X-Amzn-Requestid", id)
	}
	header.Set("Content-Type", contentTypes[c.protocol])
	if c.head {
		w.WriteHeader(r.status)
		return
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(r.status)
	// A caller that has gone needs no answer.
	_, _ = w.Write(body)
}

var xmlErrors = map[protocol]string{
	s3XML:    "<Error>%s<RequestId>%s</RequestId></Error>",
	queryXML: "<ErrorResponse><Error><Type>Sender</Type>%s</Error><RequestId>%s</RequestId></ErrorResponse>",
	ec2XML:   "<Response><Errors><Error>%s</Error></Errors><RequestID>%s</RequestID></Response>",
}

func (c Call) xmlError(r refusal, id string) []byte {
	var message strings.Builder
	// A Builder takes every write.
	_ = xml.EscapeText(&message, []byte(r.message))
	detail := "<Code>" + r.xmlCode + "</Code><Message>" + message.String() + "</Message>"
	return fmt.Appendf([]byte(xml.Header), xmlErrors[c.protocol], detail, id)
}

// documentError is the error in JSON or CBOR.
func (c Call) documentError(r refusal) []byte {
	document := struct {
		Type    string `json:"__type"`
		Message string `json:"message"`
	}{r.jsonCode, strings.ToValidUTF8(r.message, "\uFFFD")}
	encode := json.Marshal
	if c.protocol == amazonCBOR || c.protocol == smithyCBOR {
		encode = cbor.Marshal
	}
	// Two strings can always be encoded.
	body, _ := encode(document)
	return body
}
