package rules

import (
	"slices"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/managed"
)

// receiver is a resource in the files that a delivery may start from, lead to or need, with its policies.
type receiver struct {
	resource
	// policies has one for each object that gives it any. Each is judged by itself.
	policies []givenPolicy
	// repeated is true if several objects stand for it, as for two environments.
	repeated bool
	// doubtful is true if it may have a policy that the files do not show.
	doubtful bool
}

// receivers finds them by reference or by address, within one kustomization.
type receivers struct {
	*related
	// account is that of the stack's own provider configs. It is "" if the files are for no particular stack.
	account  string
	configs  []string
	byObject map[*schema.Object]*receiver
	byName   map[nameInAWS]*receiver
	// copies counts the objects of each name.
	copies map[nameInFiles]int
	// strays are the policies whose resource is not certain.
	strays map[stray]bool
}

type nameInAWS struct{ set, kind, config, region, name string }

type nameInFiles struct{ set, kind, namespace, name string }

// stray stands for the resources of a kind. Its name, or the document that they are parts of, may narrow them.
type stray struct {
	kind, name string
	document   *input.Verdict
}

func newReceivers(all []resource, stack Stack) *receivers {
	x := &receivers{
		related: &related{Index: managed.NewIndex(all)}, configs: stack.ConfigNames(),
		byObject: map[*schema.Object]*receiver{}, byName: map[nameInAWS]*receiver{},
		copies: map[nameInFiles]int{}, strays: map[stray]bool{},
	}
	if !stack.Any {
		x.account = stack.Outputs().AccountID
	}
	kinds := []string{bucketKind, topicKind, queueKind, functionKind, keyKind, keyAliasKind}
	for _, r := range all {
		if slices.Contains(kinds, r.Kind()) {
			x.add(r)
		}
	}
	for _, r := range all {
		if attached, ok := policyKinds[r.Kind()]; ok {
			x.attach(r, attached.kind, attached.field)
		}
	}
	return x
}

func (x *receivers) configOf(r resource) string {
	return r.Config().Account(r.Namespace, x.configs)
}

func (x *receivers) nameOf(a address, from resource) nameInAWS {
	return nameInAWS{from.Set, a.kind, x.configOf(from), a.region, a.name}
}

func nameInFilesOf(r resource) nameInFiles {
	return nameInFiles{r.Set, r.Kind(), r.Namespace, r.GetName()}
}

func (x *receivers) add(r resource) {
	name := x.nameOf(addressOf(r), r)
	to := x.byName[name]
	if to == nil || name.name == "" {
		to = &receiver{resource: r}
	} else {
		to.repeated = true
	}
	x.byName[name], x.byObject[r.Object] = to, to
	x.copies[nameInFilesOf(r)]++
	// A composite that was not rendered in full may have the policy among its later parts.
	to.doubtful = to.doubtful || !r.Policies().May(managed.Update) || r.Unchecked
	if text, _ := r.Argument("policy").(string); text != "" {
		to.take(readGivenPolicy(text))
	}
}

// attach gives the policy of an object such as a QueuePolicy to the resource that its field leads to.
func (x *receivers) attach(r resource, kind, field string) {
	at, to := x.follow(r, argumentsOf(r), field, kind)
	switch {
	case to != nil && !r.Policies().May(managed.Update):
		to.doubtful = true
	case to != nil && kind == functionKind:
		to.take(x.readPermission(r, at))
	case to != nil:
		text, _ := r.Argument("policy").(string)
		to.take(readGivenPolicy(text))
	case at.name == "" && r.Composite != nil:
		x.strays[stray{kind: kind, document: r.Verdict}] = true
	default:
		x.strays[stray{kind: kind, name: at.name}] = true
	}
}

// maxPolicies bounds the work for one delivery.
const maxPolicies = 100

func (to *receiver) take(policy givenPolicy, known bool) {
	if !known || len(to.policies) == maxPolicies {
		to.doubtful = true
		return
	}
	to.policies = append(to.policies, policy)
}

// showsPolicies reports whether the files have all the policies that a resource is given.
func (x *receivers) showsPolicies(to *receiver) bool {
	kind := to.Kind()
	return !to.doubtful && !x.strays[stray{kind: kind}] && !x.strays[stray{kind: kind, document: to.Verdict}] &&
		!x.strays[stray{kind: kind, name: addressOf(to.resource).name}]
}

func argumentsOf(r resource) map[string]any {
	arguments, _ := r.Get("spec.forProvider").(map[string]any)
	return arguments
}

// follow says where a field of r leads, by its text, reference or selector. The receiver is nil unless the files
// have exactly one that fits.
func (x *receivers) follow(r resource, block map[string]any, field, kind string) (address, *receiver) {
	if text, _ := block[field].(string); text != "" {
		at := readAddress(kind, text, r.Text(forProvider+"region"))
		return at, x.lookUp(at, r)
	}
	ref, given := managed.ReferenceFor(block, field)
	if !given {
		return address{kind: kind}, nil
	}
	found := x.Find(r.Resource, kind, ref, 2)
	if len(found) != 1 || x.copies[nameInFilesOf(found[0])] > 1 {
		return address{kind: kind}, nil
	}
	if found[0].Set != r.Set {
		return addressOf(found[0]), nil
	}
	return addressOf(found[0]), x.byObject[found[0].Object]
}

func (x *receivers) lookUp(at address, from resource) *receiver {
	own := x.stackAccount(from)
	if at.name == "" || (own != "" && at.account != "" && at.account != own) {
		return nil
	}
	return x.byName[x.nameOf(at, from)]
}

// stackAccount is the account that the stack puts a resource in, or "" if that is not known.
func (x *receivers) stackAccount(r resource) string {
	if x.configOf(r) != "" {
		return ""
	}
	return x.account
}
