package awsapi

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// NameRule is what AWS accepts as the name of one kind.
type NameRule struct {
	// Field of spec.forProvider that holds the name. Empty means the external
	// name, which defaults to metadata.name.
	Field    string
	min, max int
	pattern  *regexp.Regexp
	alphabet string
	extra    func(string) error
}

var (
	iamName        = regexp.MustCompile(`^[\w+=,.@-]+$`)
	dotted         = regexp.MustCompile(`^[\w.-]+$`)
	dashed         = regexp.MustCompile(`^[\w-]+$`)
	maybeFIFO      = regexp.MustCompile(`^[\w-]+(\.fifo)?$`)
	databaseName   = regexp.MustCompile(`^[a-z](-?[a-z0-9])*$`)
	anyName        = regexp.MustCompile(``)
	slashed        = regexp.MustCompile(`^[\w./-]+$`)
	repositoryName = regexp.MustCompile(`^[a-z0-9]+((\.|_|__|-+|/)[a-z0-9]+)*$`)
	bucketName     = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*[a-z0-9]$`)
)

const (
	iamAlphabet      = "letters, digits and +=,.@_-"
	dottedAlphabet   = "letters, digits, dots, hyphens and underscores"
	dashedAlphabet   = "letters, digits, hyphens and underscores"
	slashedAlphabet  = "letters, digits, dots, hyphens, underscores and slashes"
	databaseAlphabet = "lower-case letters, digits and single hyphens, with a letter first and no hyphen last"
)

var nameRules = map[string]NameRule{
	"s3/Bucket":                    {"", 3, 63, bucketName, "lower-case letters, digits, dots and hyphens, with a letter or digit at both ends", reservedBucketName},
	"iam/Role":                     {"", 1, 64, iamName, iamAlphabet, nil},
	"iam/Policy":                   {"", 1, 128, iamName, iamAlphabet, nil},
	"iam/RolePolicy":               {"", 1, 128, iamName, iamAlphabet, nil},
	"dynamodb/Table":               {"", 3, 255, dotted, dottedAlphabet, nil},
	"dynamodb/GlobalTable":         {"", 3, 255, dotted, dottedAlphabet, nil},
	"kinesis/Stream":               {"", 1, 128, dotted, dottedAlphabet, nil},
	"lambda/Function":              {"", 1, 64, dashed, dashedAlphabet, nil},
	"apigateway/Stage":             {"stageName", 1, 128, dashed, dashedAlphabet, nil},
	"sqs/Queue":                    {"name", 1, 80, maybeFIFO, dashedAlphabet + ", and .fifo at the end", nil},
	"sns/Topic":                    {"", 1, 256, maybeFIFO, dashedAlphabet + ", and .fifo at the end", nil},
	"rds/Instance":                 {"identifier", 1, 63, databaseName, databaseAlphabet, nil},
	"elasticache/ReplicationGroup": {"", 1, 40, databaseName, databaseAlphabet, nil},

	"cloudwatch/MetricAlarm": {"", 1, 255, anyName, "", nil},
	"cloudwatchevents/Bus":   {"", 1, 256, slashed, slashedAlphabet, nil},
	"cloudwatchevents/Rule":  {"", 1, 64, dotted, dottedAlphabet, nil},
	"cloudwatchlogs/Group":   {"", 1, 512, regexp.MustCompile(`^[\w./#-]+$`), slashedAlphabet + ", and #", nil},
	"ecr/Repository":         {"", 2, 256, repositoryName, "lower-case words with dots, hyphens, underscores or slashes between", nil},
	"eks/Cluster":            {"", 1, 100, dashed, dashedAlphabet, nil},
	"eks/NodeGroup":          {"", 1, 63, dashed, dashedAlphabet, nil},
	"iam/Group":              {"", 1, 128, iamName, iamAlphabet, nil},
	"iam/InstanceProfile":    {"", 1, 128, iamName, iamAlphabet, nil},
	"iam/User":               {"", 1, 64, iamName, iamAlphabet, nil},
	"kms/Alias":              {"", 1, 256, regexp.MustCompile(`^[\w/-]+$`), dashedAlphabet + ", and slashes", nil},
	"lambda/Alias":           {"", 1, 128, dashed, dashedAlphabet, nil},
	"rds/Cluster":            {"", 1, 63, databaseName, databaseAlphabet, nil},
	"rds/ClusterInstance":    {"", 1, 63, databaseName, databaseAlphabet, nil},
	"secretsmanager/Secret":  {"name", 1, 512, regexp.MustCompile(`^[\w/+=.@-]+$`), "letters, digits and /_+=.@-", nil},
	"sfn/StateMachine":       {"", 1, 80, dashed, dashedAlphabet, nil},
	"ssm/Parameter":          {"", 1, 1011, slashed, slashedAlphabet, nil},
}

// NameRuleOf returns the rule for a kind, if AWS has one.
func NameRuleOf(service, kind string) (NameRule, bool) {
	rule, ok := nameRules[service+"/"+kind]
	return rule, ok
}

// NameOf is the name that a managed resource has in AWS, and path the field that gives it. Both are "" if AWS chooses it.
func NameOf(u *unstructured.Unstructured) (name, path string) {
	service, _ := ServiceOf(u.GroupVersionKind().Group)
	rule, named := NameRuleOf(service, u.GetKind())
	field, _, _ := unstructured.NestedString(u.Object, "spec", "forProvider", rule.Field)
	switch annotated := u.GetAnnotations()[ExternalName]; {
	case field != "":
		return field, "spec.forProvider." + rule.Field
	case annotated != "":
		return annotated, "metadata.annotations." + ExternalName
	case named && rule.Field == "":
		return u.GetName(), "metadata.name"
	}
	return "", ""
}

// Check says why AWS would refuse name.
func (r NameRule) Check(name string) error {
	if n := utf8.RuneCountInString(name); n < r.min || n > r.max {
		return fmt.Errorf("has %d characters; AWS takes %d to %d", n, r.min, r.max)
	}
	if !r.pattern.MatchString(name) {
		return fmt.Errorf("is refused by AWS; use only %s", r.alphabet)
	}
	if r.extra != nil {
		return r.extra(name)
	}
	return nil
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

var tagText = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

// CheckTag says why AWS would refuse a tag.
func CheckTag(key, value string) error {
	switch {
	case key == "" || utf8.RuneCountInString(key) > 128:
		return errors.New("needs a key of 1 to 128 characters")
	case utf8.RuneCountInString(value) > 256:
		return errors.New("is longer than the 256 characters that a tag may have")
	case strings.HasPrefix(strings.ToLower(key), "aws:"):
		return errors.New(`has a key that starts with "aws:", which AWS reserves; rename it`)
	case !tagText.MatchString(key) || !tagText.MatchString(value):
		return errors.New("is refused by AWS; a tag may have only letters, digits, spaces and _.:/=+-@")
	}
	return nil
}
