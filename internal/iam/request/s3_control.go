package request

import "strings"

// s3ControlPath starts the paths of S3 Control, which shares S3's name in signatures and actions.
const s3ControlPath = "/v20180820/"

// These have the operation of each method.
var (
	s3ControlTags        = map[string]string{get: "ListTagsForResource", post: "TagResource", remove: "UntagResource"}
	s3ControlAccessBlock = map[string]string{
		get: "GetPublicAccessBlock", put: "PutPublicAccessBlock", remove: "DeletePublicAccessBlock",
	}
)

func (in *reading) readS3Control() error {
	in.protocol = queryXML
	method, path := in.request.Method, strings.TrimPrefix(in.request.URL.Path, s3ControlPath)
	s3Call{reading: in}.setSignatureKeys()
	resource, isTags := strings.CutPrefix(path, "tags/")
	switch {
	case isTags && s3ControlTags[method] != "":
		in.Operation = s3ControlTags[method]
		return in.readS3ControlTags(resource)
	case path == "configuration/publicAccessBlock" && s3ControlAccessBlock[method] != "":
		in.Operation = s3ControlAccessBlock[method]
		action := "PutAccountPublicAccessBlock"
		if method == get {
			action = "GetAccountPublicAccessBlock"
		}
		in.need(action, "*")
	default:
		in.unnamed()
	}
	return nil
}

func (in *reading) readS3ControlTags(resource string) error {
	var body struct {
		Tags xmlTags `xml:"Tags>Tag"`
	}
	if err := in.readXML(&body); err != nil {
		return err
	}
	in.setTags("aws:RequestTag/", "aws:TagKeys", body.Tags.byKey())
	in.set("aws:TagKeys", in.query["tagKeys"]...)
	in.need(in.Operation, resource)
	return nil
}
