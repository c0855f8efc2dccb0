package awsapi

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/suggest"
)

var regions = strings.Fields(`
	af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2
	ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5 ap-southeast-6 ap-southeast-7
	ca-central-1 ca-west-1 cn-north-1 cn-northwest-1 eu-central-1 eu-central-2 eu-north-1 eu-south-1 eu-south-2
	eu-west-1 eu-west-2 eu-west-3 il-central-1 me-central-1 me-south-1 mx-central-1 sa-east-1
	us-east-1 us-east-2 us-gov-east-1 us-gov-west-1 us-west-1 us-west-2`)

// Regions lists the regions of every partition.
func Regions() []string { return slices.Clone(regions) }

var zone = regexp.MustCompile(`^(.*\d)[a-f]$`)

// CheckRegion says what is wrong with a region's name.
func CheckRegion(region string) error {
	if slices.Contains(regions, region) {
		return nil
	}
	m := zone.FindStringSubmatch(region)
	if m != nil && slices.Contains(regions, m[1]) {
		return fmt.Errorf("is an availability zone; write its region, %q", m[1])
	}
	nearest := suggest.Nearest(region, regions)
	if nearest != "" {
		return fmt.Errorf("is not an AWS region; did you mean %q?", nearest)
	}
	return fmt.Errorf("is not an AWS region; write one such as %q", "us-east-1")
}

// DefaultPartition is that of every region outside GovCloud and China.
const DefaultPartition = "aws"

// HomeRegion is the region in which a partition's global services, such as IAM, are called.
func HomeRegion(partition string) string {
	return cmp.Or(map[string]string{"aws-cn": "cn-northwest-1", "aws-us-gov": "us-gov-west-1"}[partition], "us-east-1")
}

// Partition is the ARN partition of a region.
func Partition(region string) string {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov"
	}
	return DefaultPartition
}

// Domain ends the host names of a region's services.
func Domain(region string) string {
	if Partition(region) == "aws-cn" {
		return "amazonaws.com.cn"
	}
	return "amazonaws.com"
}
