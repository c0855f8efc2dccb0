package health

import (
	"slices"
	"time"
)

// Code names a sort of fault. To add one, give it a constant and a row here, and run the tests with UPDATE=1.
type Code string

// The codes. Their rows say what each means.
const (
	CodeUnschedulable      Code = "unschedulable"
	CodePackagePull        Code = "package-pull"
	CodePackageUnhealthy   Code = "package-unhealthy"
	CodeImagePull          Code = "image-pull"
	CodeCrash              Code = "crash"
	CodeSidecar            Code = "sidecar"
	CodeOutOfMemory        Code = "out-of-memory"
	CodeUnboundClaim       Code = "unbound-claim"
	CodePodRefused         Code = "pod-refused"
	CodeCannotConnect      Code = "cannot-connect"
	CodeConfigTerminating  Code = "config-terminating"
	CodeIngressUnreachable Code = "ingress-unreachable"
	CodeMissing            Code = "missing"
	CodeScaledToZero       Code = "scaled-to-zero"

	CodeCreateFailed      Code = "create-failed"
	CodeUpdateFailed      Code = "update-failed"
	CodeDeleteFailed      Code = "delete-failed"
	CodeAccessDenied      Code = "access-denied"
	CodeReference         Code = "reference"
	CodeNoTarget          Code = "no-target"
	CodeMissingSecret     Code = "missing-secret"
	CodeConflict          Code = "conflict"
	CodeAdoptionHeld      Code = "adoption-held"
	CodeOtherOwner        Code = "other-owner"
	CodeGone              Code = "gone"
	CodeNotFound          Code = "not-found"
	CodeUnsafe            Code = "unsafe"
	CodeNotGranted        Code = "not-granted"
	CodeUpdateLoop        Code = "update-loop"
	CodeDuplicate         Code = "duplicate"
	CodeCreateInterrupted Code = "create-interrupted"
	CodeNoProviderConfig  Code = "no-provider-config"
	CodeNotEmulated       Code = "not-emulated"
	CodeNoComposition     Code = "no-composition"
	CodeNoFunction        Code = "no-function"
	CodeNotServed         Code = "not-served"
	CodeCompositionFailed Code = "composition-failed"
	CodePaused            Code = "paused"
	CodeSyncFailed        Code = "sync-failed"
	CodeUnreadable        Code = "unreadable"

	CodeSourceBroken Code = "source-broken"
	CodeSyncRefused  Code = "sync-refused"
	CodeSyncConflict Code = "sync-conflict"
	CodeSyncPaused   Code = "sync-paused"
	CodeNotPruned    Code = "not-pruned"
	CodeDegraded     Code = "degraded"
)

// Section is the heading in docs/troubleshooting.md under which a code is listed.
type Section string

// The sections.
const (
	OfPlatform     Section = "The platform"
	OfResources    Section = "Resources"
	OfApplications Section = "Applications"
)

// Rule is all that is known of a code: what the manual says of it, and how a wait treats it.
type Rule struct {
	Code    Code
	Section Section
	// Cause and Fix are the manual's words, in Markdown.
	Cause, Fix string

	// Grace is how long the fault may last once its diagnosis has found that it does not heal by itself.
	Grace time.Duration
	// HealsInProduction is true if a production cluster may mend it all the same, as by adding a node.
	HealsInProduction bool
	// NoPod is true if nothing asks for a pod of the workload.
	NoPod bool
	// DuringUp is true if a sound stack shows it for a moment while an update replaces an object.
	DuringUp bool
	// KeepsServing is true if an older version does the work meanwhile, so that the fault blocks nothing.
	KeepsServing bool
	// NeedsEdit is true if no other object can heal it.
	NeedsEdit bool
	// Silent is true if the provider writes no condition, however often it tries.
	Silent bool
	// FoundByCatalog is true if only the catalog object shows it, so that no part's state may hide it.
	FoundByCatalog bool
}

// A fault that does not heal gets a moment, in case it is the last trace of a spec that has just been corrected.
const (
	brief  = 2 * time.Second
	settle = 15 * time.Second
)

// Rule returns the code's row. That of the empty code is empty.
func (c Code) Rule() Rule {
	i := slices.IndexFunc(rules, func(r Rule) bool { return r.Code == c })
	if i < 0 {
		return Rule{}
	}
	return rules[i]
}

var rules = []Rule{
	{Code: CodeUnschedulable, Section: OfPlatform, Grace: settle, HealsInProduction: true,
		Cause: "No node has room for the pod.",
		Fix:   "Give the cluster more, or lower the component's `resources.requests`."},
	{Code: CodePackagePull, Section: OfPlatform, Grace: brief, KeepsServing: true,
		Cause: "The registry lacks that provider version, or cannot be reached. The old version keeps serving.",
		Fix:   "Correct `provider.version` or `registryMirror`."},
	{Code: CodePackageUnhealthy, Section: OfPlatform,
		Cause: "Crossplane cannot install the package's objects.",
		Fix:   "Describe the revision that `status` names."},
	{Code: CodeImagePull, Section: OfPlatform, Grace: settle,
		Cause: "The node cannot pull an image.",
		Fix:   "Correct the image or `registryMirror`."},
	{Code: CodeCrash, Section: OfPlatform, Grace: settle,
		Cause: "A container exits. While a provider is down, nothing happens to its resources.",
		Fix:   "`awslab logs COMPONENT --previous`. After an upgrade, set the version back."},
	{Code: CodeSidecar, Section: OfPlatform, Grace: time.Minute,
		Cause: "LocalStack's container runtime does not start, as often under rootless Docker or Podman.",
		Fix:   "Turn off `localstack.dockerSidecar`. Only functions need it."},
	{Code: CodeOutOfMemory, Section: OfPlatform, Grace: settle,
		Cause: "A container is killed at its limit.",
		Fix:   "Raise the component's `resources.limits.memory`."},
	{Code: CodeUnboundClaim, Section: OfPlatform, Grace: settle,
		Cause: "LocalStack's storage class is missing or fails.",
		Fix:   "Set `localstack.persistence.storageClass`."},
	{Code: CodePodRefused, Section: OfPlatform, Grace: settle,
		Cause: "A quota or admission policy refuses the pod, or its Secret is gone.",
		Fix:   "Remove the cause that the message names."},
	{Code: CodeCannotConnect, Section: OfPlatform,
		Cause: "The prober, a pod that tests the provider configs, cannot reach LocalStack at the config's endpoint, " +
			"or a service there is in error.",
		Fix: "`awslab up --refresh` undoes an edit of the config; otherwise `awslab logs localstack`."},
	{Code: CodeConfigTerminating, Section: OfPlatform, DuringUp: true,
		Cause: "A provider config was deleted while in use.",
		Fix:   "Delete its resources, then `awslab up --refresh`."},
	{Code: CodeIngressUnreachable, Section: OfPlatform,
		Cause: "LocalStack runs, but not behind the Ingress.",
		Fix:   "`awslab up --refresh`, or the port-forward that `status` prints."},
	{Code: CodeMissing, Section: OfPlatform, Grace: settle, NoPod: true, DuringUp: true,
		Cause: "An object was deleted by hand, or the stack file has changes that are not applied.",
		Fix:   "`awslab up --refresh`."},
	{Code: CodeScaledToZero, Section: OfPlatform, NoPod: true, DuringUp: true,
		Cause: "A component was scaled to zero by hand.",
		Fix:   "`awslab up --refresh`."},
	{Code: CodeCreateFailed, Section: OfResources,
		Cause: "AWS refused to create the resource.",
		Fix:   "Correct the spec. It is retried within a minute."},
	{Code: CodeUpdateFailed, Section: OfResources,
		Cause: "AWS refused the change, or it [needs a new resource](plan.md#which-edits-need-a-new-resource), which " +
			"the provider never makes.",
		Fix: "Correct the spec. It is retried within a minute."},
	{Code: CodeDeleteFailed, Section: OfResources,
		Cause: "AWS refused, as for a bucket with objects or old versions.",
		Fix:   "Run the command that `status` prints. The delete then ends by itself."},
	{Code: CodeAccessDenied, Section: OfResources,
		Cause: "AWS does not let the provider's role make a call.",
		Fix: "Give the role what `awslab iam policy` prints now, or `awslab iam trust` if it cannot be assumed. " +
			"`awslab validate --stack STACK` finds a name, path or " +
			"boundary that [this policy](environments.md#the-provisioners-policy) does not allow, and " +
			"`awslab test --provisioner` the statements that it lacks."},
	{Code: CodeReference, Section: OfResources,
		Cause: "A reference or selector finds no object. One that exists and is not ready yet is only waited for.",
		Fix:   "Make the target, or correct the name."},
	{Code: CodeNoTarget, Section: OfResources,
		Cause: "A creation does not finish, and the spec names another resource, such as a Lambda function, that no " +
			"object manages.",
		Fix: "Make that resource, or correct the name."},
	{Code: CodeMissingSecret, Section: OfResources,
		Cause: "A password's Secret or key does not exist, and the provider reads it as empty. Or the catalog's seed " +
			"is gone.",
		Fix: "Make the Secret. `awslab up` restores the seed."},
	{Code: CodeConflict, Section: OfResources, FoundByCatalog: true,
		Cause: "A catalog object has [adopted](catalog.md#removal) a resource that cannot become what it asks for. " +
			"The resource is left as it is.",
		Fix: "Make the change that the message names."},
	{Code: CodeAdoptionHeld, Section: OfResources, FoundByCatalog: true, NeedsEdit: true,
		Cause: "An entry with [`existing`](adopting.md) only reads its resource, because the catalog's settings would " +
			"replace some that it has. The message lists them.",
		Fix: "Save what you need of those, or ask for it in the entry's options. Then add the `replace` line that " +
			"the message gives."},
	{Code: CodeOtherOwner, Section: OfResources, FoundByCatalog: true,
		Cause: "An entry with `existing` or `movedFrom` waits, because another object still has its resource. During " +
			"a [move](adopting.md) that lasts a moment.",
		Fix: "Give the old entry `deletionPolicy: Retain`, and remove it once that is in force. Or remove the new one."},
	{Code: CodeGone, Section: OfResources, FoundByCatalog: true, NeedsEdit: true,
		Cause: "A bucket, table or database that the catalog once saw was deleted in AWS. It is not made again, so " +
			"that its name stays free for a restore.",
		Fix: "[Restore it](restoring.md), or set `whenGone: StartEmpty` to get an empty one."},
	{Code: CodeNotFound, Section: OfResources, FoundByCatalog: true,
		Cause: "AWS has no resource of the name that `existing` or `movedFrom` gives, or that an object without the " +
			"policy `Create` has.",
		Fix: "Check the name, the region and the account. To correct an entry, remove it and add it again."},
	{Code: CodeUnsafe, Section: OfResources, FoundByCatalog: true,
		Cause: "A catalog object's role or resource was given [access outside " +
			"Kubernetes](catalog.md#changes-made-in-aws).",
		Fix: "Find out who did it. Undo it if the provider does not."},
	{Code: CodeNotGranted, Section: OfResources, FoundByCatalog: true,
		Cause: "A Workload [uses](catalog-access.md#sharing) an entry whose owner has not granted it that access, or that " +
			"does not exist.",
		Fix: "Add the grant that the message shows, or correct the names."},
	{Code: CodeUpdateLoop, Section: OfResources, NeedsEdit: true,
		Cause: "It is Ready and Synced, but the provider rewrites it without end, because AWS reports something " +
			"other than the spec.",
		Fix: "Write the named field as `status.atProvider` shows it."},
	{Code: CodeDuplicate, Section: OfResources, NeedsEdit: true,
		Cause: "Two objects manage one AWS resource. Deleting either deletes it.",
		Fix:   "Run the command that `status` prints, which makes one of them read-only. Then delete that one."},
	{Code: CodeCreateInterrupted, Section: OfResources,
		Cause: "The provider died during a create, and cannot tell whether it finished. The catalog's parts go on by " +
			"themselves, and `reset` and `down` remove any such object.",
		Fix: "In a lab, `awslab up` resumes each resource that has a fixed name. Otherwise look in AWS. If the " +
			"resource exists under an id that AWS chose, put that in `crossplane.io/external-name`. Then run the " +
			"command that `status` prints, which removes `crossplane.io/external-create-pending` and wakes the " +
			"provider."},
	{Code: CodeNoProviderConfig, Section: OfResources, Silent: true,
		Cause: "`providerConfigRef` names no config.",
		Fix:   "Remove that field, so that the stack's own config is used."},
	{Code: CodeNotEmulated, Section: OfResources, NeedsEdit: true,
		Cause: "This lab's LocalStack lacks the kind.",
		Fix:   "Use an image that has it."},
	{Code: CodeNoComposition, Section: OfResources,
		Cause: "No Composition matches a composite of yours.",
		Fix:   "Apply one, or correct `compositionRef`."},
	{Code: CodeNoFunction, Section: OfResources,
		Cause: "Its Composition calls a function that is not installed.",
		Fix:   "Add it to [`awslab:functions`](own-platform.md#functions)."},
	{Code: CodeNotServed, Section: OfResources,
		Cause: "Its Composition makes a kind that the cluster lacks.",
		Fix:   "Set the keys that `status` names."},
	{Code: CodeCompositionFailed, Section: OfResources,
		Cause: "A function fails, or the API server refuses a part.",
		Fix:   "`awslab validate` the XRD, the Composition and the composite."},
	{Code: CodePaused, Section: OfResources,
		Cause: "It has the annotation `crossplane.io/paused`.",
		Fix:   "Remove that."},
	{Code: CodeSyncFailed, Section: OfResources,
		Cause: "Any other error of the provider or the composition.",
		Fix:   "Read the message, and describe the object."},
	{Code: CodeUnreadable, Section: OfResources,
		Cause: "A kind cannot be listed. Usually its provider is down, and the API server needs it to convert " +
			"between the kind's versions.",
		Fix: "Fix the provider."},
	{Code: CodeSourceBroken, Section: OfApplications,
		Cause: "The repository cannot be read or built. What runs is untouched.",
		Fix:   "Correct the file and commit, or put the `--gitops-dir` back."},
	{Code: CodeSyncRefused, Section: OfApplications,
		Cause: "The API server refused an object.",
		Fix:   "`awslab validate` the folder, and commit."},
	{Code: CodeSyncConflict, Section: OfApplications,
		Cause: "An object is in two files or two Applications.",
		Fix:   "Keep it in one."},
	{Code: CodeSyncPaused, Section: OfApplications,
		Cause: "A `reset` or `down` paused it and was killed.",
		Fix:   "Run that again, or `awslab up`."},
	{Code: CodeNotPruned, Section: OfApplications,
		Cause: "Git no longer has an object, and pruning is off.",
		Fix:   "Delete it by hand, or set `gitops.prune`."},
	{Code: CodeDegraded, Section: OfApplications,
		Cause: "One of its resources has failed.",
		Fix:   "See that resource."},
}
