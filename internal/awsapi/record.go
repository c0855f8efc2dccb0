package awsapi

// Kind is the record of a kind that awslab supports. Each service has its records in a file, kinds_<service>.go.
// Only Name, Versions, Terraform and Listing must be set.
type Kind struct {
	// Service is filled in from the file's list.
	Service string
	Name    string
	// Versions are those of the cluster-scoped group, oldest first.
	Versions []string
	// Probe is true if a resource can be looked up by a name alone, so that the kind can test a provider config.
	Probe bool
	// HoldsData is true if a deletion loses data, or the means to read it.
	HoldsData bool

	Parent    Parent
	Overwrite Overwrite
	Target    NamedTarget
	Naming    NameRule
	Values    ValueRules
	Terraform Mapping
	Listing   Listing
	Retained  Retained
}

// The lists of versions that a kind may have.
var (
	toBeta1 = []string{"v1beta1"}
	toBeta2 = []string{"v1beta1", "v1beta2"}
	toBeta3 = []string{"v1beta1", "v1beta2", "v1beta3"}
)

// Parent is the field of spec.forProvider that names the resource, of the same service, under which another exists.
type Parent struct {
	Field, Kind string
	// Single is true if the parent has only one, as a bucket has one policy.
	Single bool
}

// Overwrite describes a kind whose creation succeeds if AWS has such a resource already, and takes its place.
// A kind with a Single parent does so too, and needs none.
type Overwrite struct {
	// Parent is what the resource is written into.
	Parent Parent
	// FoundBy has the fields of spec.forProvider by which the provider finds one that exists. It is nil if it cannot.
	FoundBy []string
}

// NamedTarget is a field of spec.forProvider that names another resource of the same service, which must exist
// first. Until it does, the provider retries AWS's "not found" for minutes.
type NamedTarget struct {
	Field, Kind string
	// Slow is true if a creation takes a minute even when the target exists.
	Slow bool
}

// ValueRules are what AWS demands of one kind's fields, and its CRD does not
// check. Fields are paths under spec.forProvider.
type ValueRules struct {
	// Ranges have the lowest and highest value.
	Ranges  map[string][2]int64
	Choices map[string][]string
	// Required fields can be filled by a reference, so the CRD does not require them.
	Required []string
	// FIFO is the switch that must be on exactly when the name ends in ".fifo".
	FIFO string
	// IDPrefix starts the ID that AWS gives a resource of this kind, which is its external name.
	IDPrefix string
	// RandomID is true if AWS makes up an ID that has no prefix to go by.
	RandomID bool
}

// Mapping is how the provider makes a kind out of a Terraform type. The stand-in is built from it.
// Paths are Terraform's, with dots between blocks, and lists have spaces between their entries.
type Mapping struct {
	// Type is the Terraform type, without "aws_".
	Type string
	// Fills is the argument that takes the external name. If empty, AWS assigns it.
	Fills string
	// Prefix goes before the external name in that argument.
	Prefix string
	// ID is a template of Terraform's id, if that is not the external name.
	// {account} and {partition} are the config's, and any other is an argument.
	ID string
	// Name is a template of an assigned external name, if that is not the id.
	Name string
	// Refs has "path>service/Kind.value" entries. The value is ext for the external name, spec:<field>,
	// or a field of status.atProvider.
	Refs string
	// Omit has what the real CRDs lack. A version before a colon limits an entry to that version.
	Omit string
	// StatusOnly arguments are observed but cannot be set.
	StatusOnly string
	// NoLateInit arguments are never copied into the spec.
	NoLateInit string
	// NoInit arguments are identifiers, which initProvider lacks.
	NoInit string
	// Details has "key=attribute" entries of the connection Secret.
	Details string
	// Generate is the switch that fills a missing password, as "switch>argument".
	Generate string
	// KeepsOld is true if the older versions are not deprecated.
	KeepsOld bool
}

// Listing says how the resources of a kind are found in AWS, as for `awslab import`.
//
// Its texts are templates. {path} is the value at a path of an item, and {} the item itself. Each ^ before the path
// goes up to the parent's item, and a $ keeps only what follows the value's last slash or colon.
type Listing struct {
	// LeftOut says why the kind is never listed. The other fields are then empty.
	LeftOut string
	// Parent is an earlier kind of the same file. The call is made for each of its resources.
	Parent string
	// Through takes the place of Parent where what the call is made for is of no kind.
	Through *Listing
	// Shared is true if a parent that AWS has made can have resources of the user's.
	Shared bool
	// Call is an action or path, and then its parameters as name=value. Without one, the parent's item is the answer.
	Call string
	// Items is the path of the items in the answer.
	Items string
	// Detail is a call for each item, whose answer takes its place.
	Detail string
	// Name is the external name, and Label what the object is named after, if not that.
	Name, Label string
	// Spec has "field=value" for the arguments by which the provider finds the resource.
	Spec string
	// BySpec is true if those identify it alone, since its external name is arbitrary.
	BySpec bool
	// None has "path~regexp" conditions under which an item is no resource, and OfAWS those under which AWS made it.
	None, OfAWS string
	// Drop has fields that a managed manifest leaves out, because they repeat others or other objects own them.
	Drop string
	// ObserveOnly says why a manifest can never manage the resource.
	ObserveOnly string
}

// Retained is what `awslab status --retained` needs of a kind that the catalog makes. In its texts, NAME is the
// resource's name, ID its external name, and ARN the start of its ARN up to the account.
type Retained struct {
	// TagCall reads the tags, and is written as a Listing's Call. Without one, a slower index of all tags is asked.
	TagCall string
	// TagItems is the path of the tags in the answer.
	TagItems string
	// Delete has the arguments of the aws command that deletes the resource, if one command can.
	Delete string
}
