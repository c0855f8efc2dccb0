package rules

import (
	"regexp"

	"k8s-lab.local/awslab/internal/awsapi"
)

// mayCrossRegions matches the references that are meant to lead to another region.
var mayCrossRegions = regexp.MustCompile(`(?i)replica|source|peer|primary|global|destination|target|accepter|stream`)

// placed is an object in a region.
type placed struct{ kind, namespace, name, region string }

func placeOf(r resource, region string) placed {
	return placed{r.Kind(), r.Namespace, r.GetName(), region}
}

// checkRegion refuses a reference to another region, where AWS looks only in the resource's own. That holds within
// a service, and for networks. The target may be written once for each region, as for two environments.
func (x *related) checkRegion(r resource, reference string, target resource) {
	local := r.Service == target.Service || target.Service == "ec2"
	if local && r.Service != "iam" && r.Service != "route53" && !mayCrossRegions.MatchString(reference) &&
		!x.placed[placeOf(target, r.Text(forProvider+"region"))] {
		requireRegion(r, target)
	}
}

// checkBucketRegions holds each setting that names a bucket against that bucket, whose name is one for all regions.
func (x *related) checkBucketRegions(all []resource) {
	type inSet struct{ set, name string }
	buckets := map[inSet]resource{}
	for _, r := range all {
		if name, _ := r.Name(); r.Kind() == "s3/Bucket" && name != "" {
			buckets[inSet{r.Set, name}] = r
		}
	}
	for _, r := range all {
		if bucket, ok := buckets[inSet{r.Set, r.Text(forProvider + "bucket")}]; ok && r.Service == "s3" {
			x.checkRegion(r, "bucket", bucket)
		}
	}
}

func requireRegion(r, target resource) {
	own, theirs := r.Text(forProvider+"region"), target.Text(forProvider+"region")
	if own != theirs && awsapi.CheckRegion(own) == nil && awsapi.CheckRegion(theirs) == nil {
		r.Fail(forProvider+"region", "is %s, and its %s is in %s: %s; give both the same region",
			own, target.GetKind(), theirs, describe(target.Object.Object))
	}
}
