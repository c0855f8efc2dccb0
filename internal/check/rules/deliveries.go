package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/managed"
)

// delivery is a bucket's or topic's wish to send to one target. The field at path of the object by asks for it.
type delivery struct {
	by             resource
	path           string
	source, target address
	// inOneAccount is true if the source is in the target's account, unless its address names another.
	inOneAccount bool
}

// targetKind says how a kind is named as a target, and what a sender needs of it.
type targetKind struct {
	kind string
	// block and field are those of a BucketNotification, and protocol is that of a TopicSubscription.
	block, field, protocol string
	action, policyKind     string
}

var targetKinds = []targetKind{
	{queueKind, "queue", "queueArn", "sqs", "sqs:SendMessage", "QueuePolicy"},
	{topicKind, "topic", "topicArn", "", "sns:Publish", "TopicPolicy"},
	{functionKind, "lambdaFunction", "lambdaFunctionArn", "lambda", "lambda:InvokeFunction", "Permission"},
}

// checkDeliveries refuses a notification or subscription whose target, or its key, does not let the sender in.
// A lab's emulator would deliver all the same.
func checkDeliveries(all []resource, stack Stack) {
	senders := slices.DeleteFunc(slices.Clone(all), func(r resource) bool {
		sends := r.Kind() == "s3/BucketNotification" || r.Kind() == "sns/TopicSubscription"
		return !sends || !r.Policies().May(managed.Create)
	})
	if len(senders) == 0 {
		return
	}
	x := newReceivers(all, stack)
	for _, r := range senders {
		for _, t := range targetKinds {
			if t.protocol != "" && r.Argument("protocol") == t.protocol {
				d := x.deliveryFrom(r, "topicArn", topicKind)
				x.checkDelivery(d, t, "spec.forProvider", argumentsOf(r), "endpoint")
			}
			blocks, _ := r.Get(forProvider + t.block).([]any)
			for i, item := range blocks {
				block, _ := item.(map[string]any)
				d := x.deliveryFrom(r, "bucket", bucketKind)
				x.checkDelivery(d, t, fmt.Sprintf("%s%s[%d]", forProvider, t.block, i), block, t.field)
			}
		}
	}
}

func (x *receivers) deliveryFrom(r resource, field, kind string) delivery {
	source, from := x.follow(r, argumentsOf(r), field, kind)
	return delivery{by: r, source: source, inOneAccount: from != nil && x.configOf(from.resource) == x.configOf(r)}
}

// checkDelivery examines the target that a field names, in the block at a path.
func (x *receivers) checkDelivery(d delivery, t targetKind, path string, block map[string]any, field string) {
	target, to := x.follow(d.by, block, field, t.kind)
	if to == nil || !to.Policies().May(managed.Update) || d.by.Full() {
		return
	}
	crosses := d.source.account != "" && target.account != "" && d.source.account != target.account
	if crosses && x.stackAccount(d.by) == "" {
		// Either account may be the one that the files are for.
		return
	}
	d.target, d.path = target, path+"."+givenAs(block, field)
	d.inOneAccount = d.inOneAccount && x.configOf(to.resource) == x.configOf(d.by)
	x.checkPolicy(d, to, target, t.policyKind, t.action)
	if !to.repeated {
		x.checkKey(d, to)
	}
}

// givenAs is the name of the field, or of the reference or selector that stands for it.
func givenAs(block map[string]any, field string) string {
	for _, name := range []string{field, field + "Ref"} {
		if block[name] != nil {
			return name
		}
	}
	return field + "Selector"
}

// checkKey examines the key that encrypts a queue or topic, which the sender must use too.
func (x *receivers) checkKey(d delivery, to *receiver) {
	id, _ := to.Argument("kmsMasterKeyId").(string)
	region := to.Text(forProvider + "region")
	at := readAddress(keyKind, id, region)
	key := x.lookUp(at, to.resource)
	if strings.HasPrefix(at.name, "alias/aws/") {
		fix := "give it a key of your own whose policy lets that service in"
		if to.Kind() == queueKind {
			fix += ", or sqsManagedSseEnabled: true in place of kmsMasterKeyId"
		}
		d.by.Fail(d.path, "%s has the key %s, which AWS manages and %s may never use, so nothing arrives; %s",
			describe(to.Object.Object), at.name, d.principals()[0], fix)
		return
	}
	if strings.HasPrefix(at.name, "alias/") {
		alias := x.lookUp(readAddress(keyAliasKind, id, region), to.resource)
		if alias == nil || alias.repeated || !alias.Policies().May(managed.Update) {
			return
		}
		at, key = x.follow(alias.resource, argumentsOf(alias.resource), "targetKeyId", keyKind)
	}
	if key != nil {
		at.account = cmp.Or(at.account, d.target.account)
		x.checkPolicy(d, key, at, "policy", "kms:GenerateDataKey", "kms:Decrypt")
	}
}

// checkPolicy examines whether a resource allows the sender some actions. policyKind is what gives it a policy.
func (x *receivers) checkPolicy(d delivery, to *receiver, at address, policyKind string, actions ...string) {
	if !x.showsPolicies(to) {
		return
	}
	own := x.stackAccount(to.resource)
	accounts, denied := d.admittedIn(to, at, cmp.Or(own, awsapi.LabAccountID), actions)
	subject, wish := describe(to.Object.Object), d.wish(actions)
	// The policy of a function is the sum of its permissions, and any other replaces what was there.
	mayHaveMore := mayExist(to.resource) && !to.OfCatalog && (to.policies == nil || at.kind == functionKind)
	switch {
	case accounts == nil && mayHaveMore:
		d.by.Warn(d.path, "%s does not allow %s in these files; unless it does in AWS, nothing arrives", subject, wish)
	case accounts == nil && denied:
		d.by.Fail(d.path, "the policy of %s denies %s, so nothing arrives; exempt that service from the denial",
			subject, wish)
	case accounts == nil && (to.policies == nil || at.kind == functionKind):
		d.by.Fail(d.path, "%s does not allow %s, so nothing arrives; give it a %s that does", subject, wish, policyKind)
	case accounts == nil:
		d.by.Fail(d.path, "the policy of %s does not allow %s, so nothing arrives; add a statement that does",
			subject, wish)
	case own != "" && own != awsapi.LabAccountID && !slices.Contains(accounts, own):
		d.by.Warn(d.path, "the policy of %s allows %s in account %s, and not in this stack's; write %s there",
			subject, wish, accounts[0], own)
	}
}

// admittedIn lists the accounts in which a resource would allow all the actions, and says whether it denies any
// outright. Files may be meant for another stack, so each account that a policy names is tried.
func (d delivery) admittedIn(to *receiver, at address, usual string, actions []string) (all []string, denied bool) {
	for _, policy := range to.policies {
		accounts := append([]string{usual}, policy.accounts...)
		if at.account != "" {
			accounts = []string{at.account}
		}
		for _, account := range accounts {
			allowed := true
			for _, action := range actions {
				decision := d.decide(action, at, account, policy.Policy)
				allowed = allowed && decision == iam.Allowed
				denied = denied || decision == iam.ResourceDenies
			}
			if allowed {
				all = append(all, account)
			}
		}
	}
	return all, denied
}

// wish is a text such as "sqs:SendMessage to s3.amazonaws.com for bucket uploads".
func (d delivery) wish(actions []string) string {
	text := strings.Join(actions, " and ") + " to " + d.principals()[0]
	if d.source.name == "" {
		return text
	}
	_, kind, _ := strings.Cut(d.source.kind, "/")
	return text + " for " + strings.ToLower(kind) + " " + d.source.name
}
