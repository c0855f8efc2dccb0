package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/permit"
	"k8s-lab.local/awslab/platform/provisioner"
)

const extraPolicy = "awslab:provisioner.extraPolicy"

// provisioning holds resources against the policies of a stack on real AWS.
type provisioning struct {
	stack Stack
	judge permit.Judge
	limit func() (permit.Limit, error)
	// index and byName lead to the resources that a field may name.
	index  *managed.Index[resource]
	byName map[awsName]resource
}

// checkProvisioner refuses what AWS would not let the provider do, and warns of grants that would have no effect.
func checkProvisioner(all []resource, stack Stack) {
	if !stack.Thorough || stack.Any || stack.Lab() {
		return
	}
	p := &provisioning{
		stack: stack, judge: permit.NewJudge(stack.Config), index: managed.NewIndex(all),
		limit:  sync.OnceValues(func() (permit.Limit, error) { return permit.NewLimit(stack.Config) }),
		byName: map[awsName]resource{},
	}
	// Another provider config stands for another role, of which nothing is known.
	ours := slices.DeleteFunc(slices.Clone(all), func(r resource) bool { return !p.usesOwnConfig(r) })
	for _, r := range ours {
		p.byName[awsName{r.Set, r.Kind(), p.own(r).arn.Name}] = r
	}
	installed, uncovered := stack.Packages(), provisioner.Uncovered(stack.Config)
	for _, r := range ours {
		switch {
		case r.Policies().Paused() || !slices.Contains(installed, r.Service):
		case !slices.Contains(uncovered, r.Service):
			p.checkRights(r)
			p.checkGrants(r)
		case !r.OfCatalog:
			r.Warn("apiVersion", "the provisioner's policy has no statements for %s; put those that `awslab test "+
				"--provisioner` prints into %s", r.Service, extraPolicy)
		}
	}
}

func (p *provisioning) usesOwnConfig(r resource) bool { return r.Config().IsOwn(p.stack.ConfigNames()) }

// checkRights judges what the provider would do to a resource, and to those that its creation uses.
func (p *provisioning) checkRights(r resource) {
	rights, known := awsapi.RightsOf(r.Kind())
	if !known {
		return
	}
	on := p.own(r)
	if rights.Of.Field != "" {
		on = p.target(r, rights.Of.Field, r.Service+"/"+rights.Of.Kind)
	}
	p.report(r, on, p.attempts(r, rights, on))
	for _, use := range rights.Uses {
		if r.Gives(use.Field) && r.Policies().May(managed.Create) {
			p.checkUse(r, use, rights.Create)
		}
	}
}

// attempts are the main ones that a resource's management policies allow, on what AWS checks them against.
func (p *provisioning) attempts(r resource, rights awsapi.Rights, on inAWS) (all []permit.Attempt) {
	region, policies := p.regionOf(r), r.Policies()
	if policies.May(managed.Create) {
		all = append(all, on.attempt(rights.Create, region))
		all[0].Context = requestedTags(r)
	}
	if policies.May(managed.Create) && r.Kind() == "iam/Role" {
		// AWS knows only the name of a role that it does not have yet.
		absent := inAWS{arn: on.arn}
		absent.arn.Path = "/"
		all = append(all, absent.attempt(awsapi.LookForRole, region))
	}
	if rights.Read != "" {
		all = append(all, on.attempt(rights.Read, region))
	}
	if rights.Delete != "" && policies.May(managed.Delete) {
		all = append(all, on.attempt(rights.Delete, region))
	}
	for i := range all {
		p.adjust(r, on, &all[i])
	}
	return all
}

// adjust is for the two kinds whose actions are not quite on the resource that they belong to.
func (p *provisioning) adjust(r resource, on inAWS, a *permit.Attempt) {
	switch r.Kind() {
	case "s3/Object":
		key, _ := r.Argument("key").(string)
		if a.Resource != "" {
			a.Resource += "/" + key
		}
	case "lambda/EventSourceMapping":
		// A function that is not known is taken for one of the stack's.
		ours, _ := awsapi.ARNOf(on.kind, p.stack.NamePrefix+"-function", a.Region, string(p.stack.AWS.AccountID))
		a.Context = iam.Context{awsapi.FunctionKey: {cmp.Or(a.Resource, ours.String())}}
		a.Resource, a.Tags = "*", nil
	}
}

// checkUse judges what a creation does with another resource. The region has been judged with the creation itself.
func (p *provisioning) checkUse(r resource, use awsapi.Use, creation string) {
	used := p.target(r, use.Field, use.Kind)
	attempt := used.attempt(creation, p.stack.Region)
	switch {
	case use.PassedTo != "":
		attempt.Action = "iam:PassRole"
		attempt.Context = iam.Context{"iam:PassedToService": {use.PassedTo}}
	case use.Key != "":
		used.arn.Within = "/" + textOf(r, use.Key)
		used.doubt = ownPolicy
		attempt = used.attempt("s3:GetObject", p.stack.Region)
	}
	p.report(r, used, []permit.Attempt{attempt})
}

// report says what to edit for each denial among the attempts on one resource.
func (p *provisioning) report(r resource, on inAWS, attempts []permit.Attempt) {
	fixes, hopeless := p.judge.Fixes(attempts...)
	if fixes == nil && hopeless == nil {
		return
	}
	denied := attempts[slices.IndexFunc(attempts, func(a permit.Attempt) bool { return !p.judge.Allows(a) })]
	if r.Kind() == "s3/Object" {
		// AWS checks the object's ARN, so the message has that.
		on.arn.Within = strings.TrimPrefix(denied.Resource, on.arn.String())
	}
	if r.OfCatalog && (slices.Contains(fixes, permit.FixName) || !r.Policies().Manages()) {
		// An adopted resource keeps its name, and its entry waits until every part of it has been read.
		r.Fail(on.field, "the provisioner would be denied %s on %s; the engine's file must cover that in provisioner "+
			"and existingArns, or else allow it in %s", denied.Action, on, extraPolicy)
		return
	}
	doubt := on.doubt
	if doubt == otherPath && len(hopeless) > 0 && len(p.judge.Scope(hopeless[0].Action)) == 0 {
		// No path would help.
		doubt = ""
	}
	if !r.Policies().Manages() && r.Service != "iam" {
		doubt = ownPolicy
	}
	say := r.Fail
	if doubt != "" || !r.Policies().Manages() {
		say = r.Warn
	}
	for _, fix := range fixes {
		advice := p.judge.Advice(fix, on.what())
		if fix != permit.FixRegion {
			advice += ", or allow more in " + extraPolicy
		}
		say(on.fieldFor(fix), "the provisioner would be denied %s on %s%s; %s", denied.Action, on, doubt, advice)
	}
	if len(hopeless) > 0 {
		field, advice := p.beyondEdits(on, hopeless[0])
		say(field, "the provisioner would be denied %s on %s%s; %s", hopeless[0].Action, on, doubt, advice)
	}
}

// beyondEdits explains a denial that none of the usual edits would end.
func (p *provisioning) beyondEdits(on inAWS, a permit.Attempt) (field, advice string) {
	const add = "put the statements that `awslab test --provisioner` prints into " + extraPolicy
	scope := p.judge.Scope(a.Action)
	switch {
	case len(scope) == 0:
		return "kind", "its policy lacks that action, so " + add
	case p.judge.Decide(a) == iam.IdentityDenies:
		return on.field, "`awslab iam policy` has a statement that denies it, so manage this by other means"
	}
	return on.field, fmt.Sprintf("its policy allows that only on %s, and may set conditions; keep to that, or %s",
		strings.Join(scope, " and "), add)
}
