package health

import (
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
)

// What the catalog's template says of an entry that does not have its resource.
const (
	replacesMessage   = "is only read, because the catalog would replace"
	ownerMessage      = "already has an owner"
	goneMessage       = "is gone from AWS"
	notFoundMessage   = "was not found in AWS"
	movedTwiceMessage = "which did not give the resource its name"
)

// aboutOwning diagnoses an object whose resource is not in AWS, or is not yet its own.
func aboutOwning(o *Object, message string) (Item, bool) {
	ref, edit := o.Ref(), "kubectl edit "+editable(o)
	switch {
	case o.DeletionTimestamp != nil:
	case o.Catalog() && strings.Contains(message, goneMessage):
		return failed(ref, CodeGone, message, "find out who deleted it; then restore it as docs/restoring.md says, "+
			"or give the entry whenGone: StartEmpty for an empty one: "+edit), true
	case o.Catalog() && strings.Contains(message, notFoundMessage):
		return failed(ref, CodeNotFound, message, "check the name, the region and the account; existing and "+
			"movedFrom cannot be edited, so remove the entry and add it again: "+edit), true
	case o.Catalog() && strings.Contains(message, replacesMessage):
		return failed(ref, CodeAdoptionHeld, message, "save what you need of those settings, or ask for it in the "+
			"entry's options; then add the replace line: "+edit), true
	case o.Catalog() && strings.Contains(message, ownerMessage):
		return failed(ref, CodeOtherOwner, message, "to move it, give its old entry deletionPolicy: Retain, and "+
			"remove that entry once this is in force; otherwise remove the new one: "+edit), true
	case o.Spec.ForProvider == nil || !strings.Contains(message, absentAnswer):
	case o.ofCatalog():
		// The catalog either makes the resource, or says itself why it does not.
		return Waiting(ref, "%s", message), true
	default:
		return failed(ref, CodeNotFound, message, "check its "+awsapi.ExternalName+", region and provider config; "+
			"to have an empty one made, add Create to its managementPolicies: "+edit), true
	}
	return Item{}, false
}

// peeks reports whether the object is a part with which the catalog only looks at a resource or a setting.
func (o *Object) peeks() bool { return o.ofCatalog() && o.Annotations["platform.io/peek"] != "" }

// blockPartsOfAbsent leaves it to a catalog object to say that an entry's resource is not in AWS. The entry's parts
// fail too, but their own advice would be to correct the spec. Items has the diagnosis of each part.
func blockPartsOfAbsent(composite Item, parts []*Object, items []Item) {
	if composite.Code != CodeGone && composite.Code != CodeNotFound {
		return
	}
	keyOf := func(part *Object) string { return part.Annotations["crossplane.io/composition-resource-name"] }
	for _, main := range parts {
		stem, isMain := strings.CutSuffix(keyOf(main), ".main")
		if !isMain || !strings.Contains(composite.Cause, main.Kind+" "+main.Name+": ") {
			continue
		}
		for i, part := range parts {
			if strings.HasPrefix(keyOf(part), stem+".") {
				items[i] = items[i].blockedBy(composite)
			}
		}
	}
}
