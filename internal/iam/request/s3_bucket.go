package request

import (
	"net/http"
	"slices"
	"strings"
)

const (
	get    = http.MethodGet
	put    = http.MethodPut
	post   = http.MethodPost
	head   = http.MethodHead
	remove = http.MethodDelete
)

var bucketOperations = slices.Concat(
	setting("accelerate", "BucketAccelerateConfiguration", "AccelerateConfiguration"),
	setting("abac", "BucketAbac", "BucketAbac"),
	setting("logging", "BucketLogging", "BucketLogging"),
	setting("notification", "BucketNotificationConfiguration", "BucketNotification"),
	setting("object-lock", "ObjectLockConfiguration", "BucketObjectLockConfiguration"),
	setting("requestPayment", "BucketRequestPayment", "BucketRequestPayment"),
	setting("versioning", "BucketVersioning", "BucketVersioning"),
	setting("lifecycle", "BucketLifecycleConfiguration", "LifecycleConfiguration"),
	setting("policy", "BucketPolicy", "BucketPolicy"),
	setting("website", "BucketWebsite", "BucketWebsite"),
	removable("cors", "BucketCors", "BucketCORS"),
	removable("encryption", "BucketEncryption", "EncryptionConfiguration"),
	removable("ownershipControls", "BucketOwnershipControls", "BucketOwnershipControls"),
	removable("publicAccessBlock", "PublicAccessBlock", "BucketPublicAccessBlock"),
	removable("tagging", "BucketTagging", "BucketTagging"),
	listed("analytics", "AnalyticsConfiguration"),
	listed("intelligent-tiering", "IntelligentTieringConfiguration"),
	listed("inventory", "InventoryConfiguration"),
	listed("metrics", "MetricsConfiguration"),
	[]s3Operation{
		{remove, "lifecycle", "DeleteBucketLifecycle", "PutLifecycleConfiguration", nil},
		{remove, "policy", "DeleteBucketPolicy", "DeleteBucketPolicy", nil},
		{remove, "website", "DeleteBucketWebsite", "DeleteBucketWebsite", nil},
		{get, "replication", "GetBucketReplication", "GetReplicationConfiguration", nil},
		{put, "replication", "PutBucketReplication", "", putReplication},
		{remove, "replication", "DeleteBucketReplication", "PutReplicationConfiguration", nil},
		{get, "acl", "GetBucketAcl", "GetBucketAcl", nil},
		{put, "acl", "PutBucketAcl", "", putACL},
		{get, "location", "GetBucketLocation", "GetBucketLocation", nil},
		{get, "policyStatus", "GetBucketPolicyStatus", "GetBucketPolicyStatus", nil},

		{get, "metadataConfiguration", "GetBucketMetadataConfiguration", "Get" + metadataTable, nil},
		{post, "metadataConfiguration", "CreateBucketMetadataConfiguration", "Create" + metadataTable, nil},
		{remove, "metadataConfiguration", "DeleteBucketMetadataConfiguration", "Delete" + metadataTable, nil},
		{get, "metadataTable", "Get" + metadataTable, "Get" + metadataTable, nil},
		{post, "metadataTable", "Create" + metadataTable, "Create" + metadataTable, nil},
		{remove, "metadataTable", "Delete" + metadataTable, "Delete" + metadataTable, nil},
		{put, "metadataInventoryTable", updateInventoryTable, updateInventoryTable, nil},
		{put, "metadataJournalTable", updateJournalTable, updateJournalTable, nil},

		{get, "uploads", "ListMultipartUploads", "ListBucketMultipartUploads", nil},
		{get, "versions", "ListObjectVersions", "", list("ListBucketVersions")},
		{get, "list-type", "ListObjectsV2", "", list("ListBucket")},
		{get, "", "ListObjects", "", list("ListBucket")},
		{head, "", "HeadBucket", "ListBucket", nil},
		{post, "delete", "DeleteObjects", "", deleteObjects},
		{post, "", "PostObject", "", postObject},
		{put, "", "CreateBucket", "", createBucket},
		{remove, "", "DeleteBucket", "DeleteBucket", nil},
	},
)

const (
	metadataTable        = "BucketMetadataTableConfiguration"
	updateInventoryTable = "UpdateBucketMetadataInventoryTableConfiguration"
	updateJournalTable   = "UpdateBucketMetadataJournalTableConfiguration"
)

// setting is a part of a bucket that can be read and written. Its operations and its actions often differ in name.
func setting(parameter, operation, action string) []s3Operation {
	return []s3Operation{
		{get, parameter, "Get" + operation, "Get" + action, nil},
		{put, parameter, "Put" + operation, "Put" + action, nil},
	}
}

// removable is a setting that can also be deleted, by whoever may write it.
func removable(parameter, operation, action string) []s3Operation {
	deletion := s3Operation{remove, parameter, "Delete" + operation, "Put" + action, nil}
	return append(setting(parameter, operation, action), deletion)
}

// listed is a setting of which a bucket has many, each with an ID.
func listed(parameter, action string) []s3Operation {
	listing := s3Operation{get, parameter, "ListBucket" + action + "s", "Get" + action, nil}
	return append(removable(parameter+" id", "Bucket"+action, action), listing)
}

func list(action string) func(s3Call) error {
	return func(c s3Call) error {
		for _, name := range []string{"prefix", "delimiter", "max-keys"} {
			c.set("s3:"+name, c.query[name]...)
		}
		c.needOn(action, "", "")
		return nil
	}
}

func createBucket(c s3Call) error {
	var body struct {
		LocationConstraint string
		Tags               xmlTags `xml:"Tags>Tag"`
	}
	if err := c.readXML(&body); err != nil {
		return err
	}
	if body.LocationConstraint != "" {
		c.set("s3:locationconstraint", body.LocationConstraint)
	}
	c.setTags("aws:RequestTag/", "aws:TagKeys", body.Tags.byKey())
	c.setHeaders("x-amz-acl")
	granted := c.setHeaders(grantHeaders...)
	owned := c.setHeaders("x-amz-object-ownership")
	c.needOn("CreateBucket", "", "")
	if acl := c.header("x-amz-acl"); granted || acl != "" && acl != "private" {
		c.needOn("PutBucketAcl", "", "")
	}
	if owned {
		c.needOn("PutBucketOwnershipControls", "", "")
	}
	if strings.EqualFold(c.header("x-amz-bucket-object-lock-enabled"), "true") {
		c.needOn("PutBucketObjectLockConfiguration", "", "")
		c.needOn("PutBucketVersioning", "", "")
	}
	if len(body.Tags) > 0 {
		c.needOn("TagResource", "", "")
	}
	return nil
}

func putReplication(c s3Call) error {
	var body struct{ Role string }
	if err := c.readXML(&body); err != nil {
		return err
	}
	c.needOn("PutReplicationConfiguration", "", "")
	c.passRoles("s3", body.Role)
	return nil
}
