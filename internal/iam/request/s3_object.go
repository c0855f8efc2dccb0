package request

import (
	"maps"
	"net/url"
	"strings"
)

var objectOperations = []s3Operation{
	{get, "acl", "GetObjectAcl", "GetObjectAcl", nil},
	{get, "attributes", "GetObjectAttributes", "", getAttributes},
	{get, "legal-hold", "GetObjectLegalHold", "GetObjectLegalHold", nil},
	{get, "retention", "GetObjectRetention", "GetObjectRetention", nil},
	{get, "tagging", "GetObjectTagging", "GetObjectTagging", nil},
	{get, "torrent", "GetObjectTorrent", "GetObject", nil},
	{get, "uploadId", "ListParts", "ListMultipartUploadParts", nil},
	{get, "", "GetObject", "", getObject},
	{head, "", "HeadObject", "", getObject},

	{put, "acl", "PutObjectAcl", "", putACL},
	{put, "encryption", "UpdateObjectEncryption", "UpdateObjectEncryption", nil},
	{put, "legal-hold", "PutObjectLegalHold", "PutObjectLegalHold", nil},
	{put, "retention", "PutObjectRetention", "", putRetention},
	{put, "tagging", "PutObjectTagging", "", putTagging},
	{put, "uploadId", "UploadPart", "", uploadPart},
	{put, "", "PutObject", "", putObject},

	{post, "uploads", "CreateMultipartUpload", "", putObject},
	{post, "uploadId", "CompleteMultipartUpload", "", putObject},
	{post, "restore", "RestoreObject", "RestoreObject", nil},
	{post, "select", "SelectObjectContent", "GetObject", nil},

	{remove, "tagging", "DeleteObjectTagging", "DeleteObjectTagging", nil},
	{remove, "uploadId", "AbortMultipartUpload", "AbortMultipartUpload", nil},
	{remove, "", "DeleteObject", "", deleteObject},
}

var grantHeaders = []string{
	"x-amz-grant-full-control", "x-amz-grant-read", "x-amz-grant-read-acp", "x-amz-grant-write", "x-amz-grant-write-acp",
}

func getObject(c s3Call) error {
	c.needRead(c.query.Get("versionId"))
	return nil
}

func (c s3Call) needRead(version string) {
	c.needOn("GetObject", c.key, version)
	c.ToMiss = &Need{Action: "s3:ListBucket", Resource: c.objectARN(c.bucket, ""), Context: maps.Clone(c.context)}
}

func getAttributes(c s3Call) error {
	c.needRead(c.query.Get("versionId"))
	c.needOn("GetObjectAttributes", c.key, c.query.Get("versionId"))
	return nil
}

// putObject serves every call that makes an object. Each thing that it sets on the way needs its own action.
func putObject(c s3Call) error {
	if c.Operation == "PutObject" && c.needSource() {
		c.Operation = "CopyObject"
	}
	c.setHeaders("x-amz-server-side-encryption", "x-amz-server-side-encryption-aws-kms-key-id",
		"x-amz-server-side-encryption-customer-algorithm", "x-amz-storage-class", "x-amz-metadata-directive",
		"x-amz-website-redirect-location", "if-none-match")
	compared := c.setHeaders("if-match")
	canned := c.setHeaders("x-amz-acl")
	granted := c.setHeaders(grantHeaders...)
	retained := c.setLock("mode")
	c.setLock("retain-until-date")
	held := c.setLock("legal-hold")
	tagged := c.setHeaderTags()
	c.needWrite()
	for _, extra := range []struct {
		action string
		needed bool
	}{
		{"PutObjectTagging", tagged}, {"PutObjectAcl", canned || granted},
		{"PutObjectRetention", retained}, {"PutObjectLegalHold", held}, {"GetObject", compared},
	} {
		if extra.needed {
			c.needOn(extra.action, c.key, "")
		}
	}
	return nil
}

func (c s3Call) needWrite() {
	// Policies that demand a conditional write use this key to spare the calls that cannot make one.
	creates := "true"
	if c.Operation == "CreateMultipartUpload" || strings.HasPrefix(c.Operation, "UploadPart") {
		creates = "false"
	}
	c.needOn("PutObject", c.key, "")["s3:ObjectCreationOperation"] = []string{creates}
}

func (c s3Call) setLock(name string) bool {
	value := c.header("x-amz-object-lock-" + name)
	if value != "" {
		c.set("s3:object-lock-"+name, value)
	}
	return value != ""
}

func (c s3Call) setHeaderTags() bool {
	// The pairs that can be read still count.
	pairs, _ := url.ParseQuery(c.header("x-amz-tagging"))
	tags := map[string]string{}
	for key := range pairs {
		tags[key] = pairs.Get(key)
	}
	c.setObjectTags(tags)
	return c.header("x-amz-tagging") != ""
}

func (c s3Call) setObjectTags(tags map[string]string) {
	c.setTags("s3:RequestObjectTag/", "s3:RequestObjectTagKeys", tags)
}

func uploadPart(c s3Call) error {
	if c.needSource() {
		c.Operation = "UploadPartCopy"
	}
	c.setHeaders("x-amz-server-side-encryption-customer-algorithm")
	c.needWrite()
	return nil
}

// needSource adds the read of a copy's source, and reports whether the request is a copy.
func (c s3Call) needSource() bool {
	header := c.header("x-amz-copy-source")
	if header == "" {
		return false
	}
	path, version, _ := strings.Cut(header, "?versionId=")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	source := s3Call{reading: c.reading}
	source.bucket, source.key, _ = strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if source.key == "" || isARN(path) {
		c.need("GetObject", unknown)
	} else {
		source.needRead(version)
	}
	c.set("s3:x-amz-copy-source", strings.TrimPrefix(header, "/"))
	return true
}

// putACL serves both a bucket and an object.
func putACL(c s3Call) error {
	c.setHeaders("x-amz-acl")
	c.setHeaders(grantHeaders...)
	c.needOn(c.Operation, c.key, c.query.Get("versionId"))
	return nil
}

func deleteObject(c s3Call) error {
	c.setHeaders("if-match")
	c.needDelete(c.key, c.query.Get("versionId"), c.header("if-match"))
	return nil
}

// needDelete adds a delete, which may be on the condition that the object has an ETag.
func (c s3Call) needDelete(key, version, etag string) {
	c.needOn("DeleteObject", key, version)
	if etag != "" && etag != "*" {
		c.needOn("GetObject", key, "")
	}
	c.needBypass(key)
}

func (c s3Call) needBypass(key string) {
	if strings.EqualFold(c.header("x-amz-bypass-governance-retention"), "true") {
		c.needOn("BypassGovernanceRetention", key, "")
	}
}
