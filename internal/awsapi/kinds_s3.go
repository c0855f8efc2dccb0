package awsapi

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
)

var s3Kinds = service{"s3", []Kind{
	{Name: "Bucket", Versions: toBeta2, HoldsData: true,
		Naming: NameRule{min: 3, max: 63, letters: bucketLetters, extra: reservedBucketName},
		Terraform: Mapping{Type: "s3_bucket", Fills: "bucket", Omit: "bucket_prefix",
			Details: "id=id arn=arn region=region",
			StatusOnly: `acl policy grant versioning cors_rule lifecycle_rule logging website request_payer
				acceleration_status object_lock_configuration replication_configuration
				server_side_encryption_configuration`},
		Listing:  Listing{Call: "/", Items: "Buckets.Bucket", Name: "{Name}"},
		Retained: Retained{TagCall: "/NAME tagging=", TagItems: "TagSet.Tag"}},
	{Name: "BucketACL", Versions: toBeta2, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_acl", Refs: "bucket>s3/Bucket.id",
			NoLateInit: "access_control_policy acl"},
		Listing: bucketSetting("acl", "AccessControlList.Grant.Grantee.URI~^$", "")},
	{Name: "BucketCorsConfiguration", Versions: toBeta1, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_cors_configuration", Refs: "bucket>s3/Bucket.id"},
		Listing:   bucketSetting("cors", "", "")},
	{Name: "BucketLifecycleConfiguration", Versions: toBeta2, Parent: oneToABucket,
		Target:    NamedTarget{Field: "bucket", Kind: "Bucket", Slow: true},
		Terraform: Mapping{Type: "s3_bucket_lifecycle_configuration", Refs: "bucket>s3/Bucket.ext", KeepsOld: true},
		Listing:   bucketSetting("lifecycle", "", "")},
	{Name: "BucketLogging", Versions: toBeta2, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_logging", Refs: "bucket>s3/Bucket.ext target_bucket>s3/Bucket.ext"},
		Listing:   bucketSetting("logging", "LoggingEnabled~^$", "")},
	{Name: "BucketNotification", Versions: toBeta1, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_notification",
			Refs: "bucket>s3/Bucket.id queue.queue_arn>sqs/Queue.arn topic.topic_arn>sns/Topic.arn"},
		Listing: bucketSetting("notification", "*~^$", "")},
	{Name: "BucketOwnershipControls", Versions: toBeta2, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_ownership_controls", Refs: "bucket>s3/Bucket.id"},
		Listing:   bucketSetting("ownershipControls", "", "Rule.ObjectOwnership~^BucketOwnerEnforced$")},
	{Name: "BucketPolicy", Versions: toBeta1, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_policy", Refs: "bucket>s3/Bucket.id"},
		Listing:   bucketSetting("policy", "", "")},
	{Name: "BucketPublicAccessBlock", Versions: toBeta1, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_public_access_block", Refs: "bucket>s3/Bucket.id"},
		Listing:   bucketSetting("publicAccessBlock", "", "*~^true,true,true,true$")},
	{Name: "BucketServerSideEncryptionConfiguration", Versions: toBeta2, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_server_side_encryption_configuration",
			Refs: "bucket>s3/Bucket.id rule.apply_server_side_encryption_by_default.kms_master_key_id>kms/Key.arn"},
		Listing: bucketSetting("encryption", "", "Rule.*.SSEAlgorithm~^AES256$")},
	{Name: "BucketVersioning", Versions: toBeta2, Parent: oneToABucket,
		Values: ValueRules{
			Choices: map[string][]string{"versioningConfiguration.status": {"Enabled", "Suspended", "Disabled"}},
		},
		Terraform: Mapping{Type: "s3_bucket_versioning", Refs: "bucket>s3/Bucket.id"},
		Listing:   bucketSetting("versioning", "Status~^$", "")},
	{Name: "BucketWebsiteConfiguration", Versions: toBeta2, Parent: oneToABucket,
		Terraform: Mapping{Type: "s3_bucket_website_configuration", Refs: "bucket>s3/Bucket.id",
			NoLateInit: "routing_rule routing_rules"},
		Listing: bucketSetting("website", "", "")},
	{Name: "Object", Versions: toBeta2, HoldsData: true,
		Overwrite: Overwrite{Parent: Parent{Field: "bucket", Kind: "Bucket"}, FoundBy: []string{"bucket", "key"}},
		Terraform: Mapping{Type: "s3_object", Omit: "checksum_crc32c checksum_crc64nvme",
			Refs: "bucket>s3/Bucket.id kms_key_id>kms/Key.ext", NoLateInit: "etag kms_key_id"},
		Listing: Listing{LeftOut: "objects are data"}},
}}

var (
	bucketLetters = alphabet{regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*[a-z0-9]$`),
		"lower-case letters, digits, dots and hyphens, with a letter or digit at both ends"}
	oneToABucket = Parent{Field: "bucket", Kind: "Bucket", Single: true}
)

func bucketSetting(setting, none, ofAWS string) Listing {
	return Listing{Parent: "Bucket", Call: "/{Name} " + setting + "=", Name: "{^Name}", Spec: "bucket={^Name}",
		BySpec: true, None: none, OfAWS: ofAWS, Drop: "routingRules"}
}

func reservedBucketName(name string) error {
	if strings.Contains(name, "..") {
		return errors.New("has two dots in a row, which S3 refuses; remove one")
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return errors.New("looks like an IP address, which S3 refuses; add a letter")
	}
	for _, prefix := range []string{"xn--", "sthree-", "amzn-s3-demo-"} {
		if strings.HasPrefix(name, prefix) {
			return fmt.Errorf("starts with %q, which S3 reserves; start it otherwise", prefix)
		}
	}
	for _, suffix := range []string{"-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3"} {
		if strings.HasSuffix(name, suffix) {
			return fmt.Errorf("ends with %q, which S3 reserves; end it otherwise", suffix)
		}
	}
	return nil
}
