package fields

import (
	"fmt"
	"slices"
	"strings"
)

// Rule says which edits of a field cannot be made, where that depends on the direction or on other fields.
// For a value, it takes the place of Replaces. `awslab plan` and the admission policy run the same expression.
type Rule struct {
	Kind, Path string
	// When is CEL that is true for such an edit. OLD and NEW are the field's values, or null,
	// and BEFORE and AFTER are spec.forProvider.
	When string
	// Cannot completes "<field> cannot ...".
	Cannot string
	// ByAWS is true if the provider sends an update, which AWS then refuses or ignores.
	ByAWS bool
}

const (
	both    = "OLD != null && NEW != null && "
	differs = both + "OLD != NEW"
	shrinks = both + "NEW < OLD"
	// goesBack compares the numbers that both versions have, so "16" is not behind "16.3".
	goesBack = both + "[OLD.split('.')].exists(o, [NEW.split('.')].exists(n, [0, 1, 2].exists(i, " +
		"i < size(o) && i < size(n) && (o[i] + '.' + n[i]).matches('^[0-9]+[.][0-9]+$') && " +
		"int(n[i]) < int(o[i]) && [0, 1].all(j, j >= i || n[j] == o[j]))))"
	older = "go back to an older version"
	// byHand is true for a resource that is not the catalog's, which has ways round the provider's faults.
	byHand = "!AFTER.?tags[?'awslab-prefix'].hasValue() && "
)

// What the provider cannot do to a table, although AWS can.
const (
	addAttribute    = "gain the key of a new index"
	dropLastIndex   = "lose the key of the last index"
	indexStepsByCLI = ": the provider cannot make that change. Make this edit together with " +
		"managementPolicies: [Observe], change the index with `aws dynamodb update-table`, and then put the policies back"
)

var rules = slices.Concat([]Rule{
	{"dynamodb/Table", "attribute",
		both + "OLD.exists(a, a.name in [BEFORE.?hashKey.orValue(''), BEFORE.?rangeKey.orValue('')] && " +
			"NEW.exists(b, b.name == a.name && b.type != a.type))", "give a key of the table another type", true},
	{"dynamodb/Table", "attribute", both + byHand + "NEW.exists(b, !OLD.exists(a, a.name == b.name) && " +
		"AFTER.?globalSecondaryIndex.orValue([]).exists(i, b.name in [i.?hashKey.orValue(''), i.?rangeKey.orValue('')]))",
		addAttribute, false},
	{"dynamodb/Table", "attribute", both + byHand + "size(NEW) < size(OLD) && " +
		"size(BEFORE.?globalSecondaryIndex.orValue([])) > 0 && size(AFTER.?globalSecondaryIndex.orValue([])) == 0",
		dropLastIndex, false},
	{"dynamodb/Table", "localSecondaryIndex", both + "OLD.exists(a, NEW.exists(b, b.name == a.name && " +
		"(b.rangeKey != a.rangeKey || b.projectionType != a.projectionType)))", "change an index", true},
	{"dynamodb/Table", "restoreSourceName", "NEW != null && NEW != OLD", "change", false},
	{"dynamodb/Table", "restoreSourceTableArn", "NEW != null && NEW != OLD", "change", false},
	{"dynamodb/Table", "warmThroughput.readUnitsPerSecond", shrinks, "shrink", false},
	{"dynamodb/Table", "warmThroughput.writeUnitsPerSecond", shrinks, "shrink", false},
	{"ec2/Instance", "enablePrimaryIpv6", "OLD == true && NEW == false", "be turned off", false},
	{"ec2/Instance", "rootBlockDevice.volumeSize", shrinks, "shrink", true},
	{"ec2/Instance", "userData", "OLD != NEW && AFTER.?userDataReplaceOnChange.orValue(false)",
		"change while userDataReplaceOnChange is set", false},
	{"ec2/Instance", "userDataBase64", "NEW != null && OLD != NEW && AFTER.?userDataReplaceOnChange.orValue(false)",
		"change while userDataReplaceOnChange is set", false},
	{"ec2/Subnet", "ipv6CidrBlock", differs + " && BEFORE.?assignIpv6AddressOnCreation.orValue(false)",
		"change while assignIpv6AddressOnCreation is set", false},
	{"ec2/VPC", "instanceTenancy", "NEW == 'dedicated' && OLD != NEW", "become dedicated", false},
	{"eks/Cluster", "computeConfig.nodeRoleArn", differs, "change", false},
	{"eks/Cluster", "encryptionConfig", "OLD != null && NEW == null", "be removed", false},
	{"eks/Cluster", "version", goesBack, older, true},
	{"elasticache/ReplicationGroup", "engine", "OLD == 'valkey' && NEW == 'redis'", "go back to redis", false},
	{"elasticache/ReplicationGroup", "engineVersion", goesBack, older, false},
	{"elasticache/ReplicationGroup", "transitEncryptionEnabled",
		"NEW != null && (OLD == true) != NEW && BEFORE.?engineVersion.orValue('').matches('^[1-6][.]')",
		"change before version 7", false},
	{"rds/Cluster", "engineVersion", goesBack, older, true},
	{"rds/Cluster", "storageType", differs + " && !AFTER.?engine.orValue('').startsWith('aurora')",
		"change outside Aurora", false},
	// With autoscaling, the provider ignores a size below the volume's.
	{"rds/Instance", "allocatedStorage", shrinks + " && AFTER.?maxAllocatedStorage.orValue(0) == 0", "shrink", true},
	{"rds/Instance", "allocatedStorage", both + "NEW > OLD && int(NEW) * 10 < int(OLD) * 11",
		"grow by less than 10%", true},
	{"rds/Instance", "engineVersion", goesBack, older, true},
	{"s3/BucketVersioning", "versioningConfiguration.status", "OLD in ['Enabled', 'Suspended'] && NEW == 'Disabled'",
		"go back to Disabled, only to Suspended", true},
	{"ssm/Parameter", "tier", "OLD == 'Advanced' && NEW == 'Standard'", "go back to Standard", false},
}, sourceRules("ec2/SecurityGroupEgressRule"), sourceRules("ec2/SecurityGroupIngressRule"))

// sourceRules say that a security group's rule keeps its sort of source.
func sourceRules(kind string) (all []Rule) {
	const sources = "['cidrIpv4', 'cidrIpv6', 'prefixListId', 'referencedSecurityGroupId']"
	for _, name := range strings.Split(strings.Trim(sources, "[']"), "', '") {
		all = append(all, Rule{kind, name, "OLD != null && NEW == null && " + sources + ".exists(s, s in AFTER)",
			"give way to another sort of source", false})
	}
	return all
}

// Rules lists a field's rules.
func (f *Field) Rules() (own []Rule) {
	for _, rule := range rules {
		if f != nil && rule.Kind == f.Kind && rule.Path == f.Path {
			own = append(own, rule)
		}
	}
	return own
}

// Expression is When, for the two expressions that give spec.forProvider before and after the edit.
func (r Rule) Expression(before, after string) string {
	names := strings.NewReplacer("OLD", r.value(before), "NEW", r.value(after), "BEFORE", before, "AFTER", after)
	return names.Replace(r.When)
}

// value is CEL for the rule's field, or null.
func (r Rule) value(forProvider string) string {
	// Older API versions write a block as a list of one.
	through := ".optMap(block, type(block) == list ? block[0] : block).?"
	return "dyn(" + forProvider + ".?" + strings.ReplaceAll(r.Path, ".", through) + ".orValue(null))"
}

const (
	prefix = "spec.forProvider."
	// replacement follows a field's name and what it cannot do.
	replacement = ": AWS would have to replace the resource, which the provider never does. " +
		"Keep the old value, or add an object under another name, move the data, and then remove this one"
)

// Message says that an edit is refused, and the way forward.
func (r Rule) Message() string {
	if r.ByAWS {
		return fmt.Sprintf("%s%s cannot %s: AWS does not allow that. Keep the old value, or make a new resource",
			prefix, r.Path, r.Cannot)
	}
	if r.Cannot == addAttribute || r.Cannot == dropLastIndex {
		return prefix + r.Path + " cannot " + r.Cannot + indexStepsByCLI
	}
	return prefix + r.Path + " cannot " + r.Cannot + replacement
}

// Message is that of a field that Replaces.
func (f *Field) Message() string { return Rule{Path: f.Path, Cannot: "change"}.Message() }
