package request

import (
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
)

// s3Host fits BUCKET.s3.DOMAIN, and the likes of BUCKET.s3-REGION.amazonaws.com and BUCKET.s3-website.localhost.
var s3Host = regexp.MustCompile(`^(.+)\.s3(\.|-[^.]+\.([^.]+\.)?(amazonaws|localhost))`)

// HostBucket is the bucket that a host such as BUCKET.s3.localhost names. With any other, it starts the path.
func HostBucket(host string) string {
	host, _, _ = strings.Cut(strings.ToLower(host), ":")
	if !strings.Contains(host, ".s3") {
		return ""
	}
	match := s3Host.FindStringSubmatch(host)
	// The hosts of S3 Control start with an account.
	if match == nil || strings.Contains(host, ".s3-control.") {
		return ""
	}
	return match[1]
}

// hostRegion is the region in a name such as BUCKET.s3.REGION.amazonaws.com, or else the emulators' default.
func hostRegion(host string) string {
	_, rest, _ := strings.Cut("."+host, ".s3.")
	region, _, _ := strings.Cut(rest, ".")
	if !slices.Contains(awsapi.Regions(), region) {
		return awsapi.HomeRegion(awsapi.DefaultPartition)
	}
	return region
}
