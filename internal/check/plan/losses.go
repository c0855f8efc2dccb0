package plan

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
)

func plainSettings(s settings) settings { return plain(s).(settings) }

// losses lists the data that AWS deletes when a resource goes from what it was to what it is.
func (r *resource) losses(was *resource) (lost []fields.Loss) {
	candidates := fields.LossesOf(r.Service, r.GetKind())
	if candidates == nil {
		return nil
	}
	edits, before, after := r.edits(was)
	before, after = plainSettings(before), plainSettings(after)
	// A cluster knows what AWS has, which someone may have raised there.
	actual := merged(before, plainSettings(was.observed()))
	for _, loss := range candidates {
		// A value that was written while the provider could not update reaches AWS only now.
		resumed := !was.enforces() && loss.IsSet(after)
		edited := slices.ContainsFunc(edits, func(e edit) bool { return e.touches(loss.Path) })
		if (edited || resumed) && loss.Happens(actual, after) {
			lost = append(lost, loss)
		}
	}
	return lost
}

// touches reports whether the edit is of the field at a path, or of something inside it.
func (e edit) touches(path string) bool {
	return strings.HasPrefix(strings.Join(e.keys, ".")+".", path+".")
}

// lossesOnCreation is losses for an object that is new, and that may govern data which is not.
func (r *resource) lossesOnCreation() (lost []fields.Loss) {
	if r.startsEmpty() {
		return nil
	}
	after := plainSettings(r.initial())
	for _, loss := range fields.LossesOf(r.Service, r.GetKind()) {
		if loss.IsSet(after) && loss.Happens(nil, after) {
			lost = append(lost, loss)
		}
	}
	return lost
}

// startsEmpty reports whether the resource is new, or for a setting, the resource that it belongs to.
func (r *resource) startsEmpty() bool {
	if !r.isSetting() {
		return r.isNew
	}
	parent := r.parent()
	return parent != nil && parent.isNew
}

// parent is the resource that a setting belongs to, if the side has it.
func (r *resource) parent() *resource {
	parent, _ := awsapi.ParentOf(r.Service, r.GetKind())
	value := r.initial()[parent.Field]
	if targets := referred(value); targets != nil {
		return targets[0]
	}
	name, _ := plain(value).(string)
	return r.owner.side.withAWSName(r.Service+"/"+parent.Kind, name)
}

func (c *Change) noteLosses(lost []fields.Loss) {
	for _, loss := range lost {
		c.Destructive, c.losesData = true, true
		c.note("THIS DELETES DATA: %s (%s)", loss.Data, loss.Path)
	}
}

// removesExpiry reports whether a part is only an expiry that its catalog entry no longer asks for.
func (r *resource) removesExpiry() bool {
	return r.entry.goesOn() && r.isSetting() && fields.LossesOf(r.Service, r.GetKind()) != nil
}

// endExpiry shows the removal of such a part as the edit that it is. Nothing that holds data goes.
func (c *Change) endExpiry() {
	c.Action = Update
	c.note("the expiry is removed, so the data is kept from now on")
	for _, e := range c.resource.describe() {
		if e.touches("rule") {
			e.before, e.after = e.after, nil
			c.Fields = append(c.Fields, e.shown())
		}
	}
}

// expires reports whether a table's settings have expiry on.
func expires(s settings) bool { return lookUp(s, "ttl", "enabled") == true }

// dropsExpiry reports whether a table had expiry on, and now says nothing of it.
func (r *resource) dropsExpiry(was *resource) bool {
	return r.Service == "dynamodb" && expires(was.wanted()) && r.initial()["ttl"] == nil && was.written()([]string{"ttl"})
}
