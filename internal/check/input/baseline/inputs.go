package baseline

import (
	"fmt"
	"slices"

	"k8s-lab.local/awslab/internal/check/input"
)

// Read returns the old objects of the paths, and the reasons why those may not be all. If the change is also in
// folders that no kustomization lists, it adds their objects to both inputs.
func (b *Baseline) Read(head *input.Input) (base *input.Input, unknown []string, err error) {
	base, err = input.ReadApplied(b.Paths)
	if err != nil {
		return nil, nil, err
	}
	if err := readUnlisted(base, head); err != nil {
		return nil, nil, err
	}
	for i := range base.Documents {
		base.Documents[i].File = b.Name(base.Documents[i].File)
	}
	for _, fault := range base.Faults {
		if base.MayHideObjects(fault) {
			unknown = append(unknown, "the base cannot be read: "+b.Reword(fault.Error()))
		}
	}
	return base, append(unknown, b.changedCharts(base, head)...), nil
}

// readUnlisted reads the folders below a kustomization that it does not list, since someone may apply them alone.
// It goes on until it has those below their own kustomizations too.
func readUnlisted(base, head *input.Input) error {
	for len(base.Subfolders)+len(head.Subfolders) > 0 {
		before, after := changedUnlisted(base, head), changedUnlisted(head, base)
		base.Subfolders, head.Subfolders = nil, nil
		oldCount, newCount := len(base.Documents), len(head.Documents)
		if err := base.Add(before); err != nil {
			return err
		}
		if err := head.Add(after); err != nil {
			return err
		}
		// An object that moves out of a kustomization's reach is removed, although a file still has it.
		left := names(base.Documents[:oldCount])
		for name := range names(slices.Concat(base.Documents[oldCount:], head.Documents[:newCount])) {
			delete(left, name)
		}
		added := slices.DeleteFunc(head.Documents[newCount:], func(d input.Document) bool { return left[nameOf(d)] })
		head.Documents = head.Documents[:newCount+len(added)]
	}
	return nil
}

func nameOf(d input.Document) string { return d.GetKind() + " " + d.GetName() }

func names(documents []input.Document) map[string]bool {
	all := map[string]bool{}
	for _, d := range documents {
		all[nameOf(d)] = true
	}
	return all
}

// changedUnlisted has the unlisted folders of one side that the other lacks, or has unlisted with other manifests.
// One that the other side lists is added to the kustomization or taken out of it, and counts only where it is in.
func changedUnlisted(side, other *input.Input) (changed []input.Subfolder) {
	for _, folder := range side.Subfolders {
		if folder.Listed {
			continue
		}
		digest := input.ContentOf(folder.Path, input.IsManifest).Digest
		settled := slices.ContainsFunc(other.Subfolders, func(theirs input.Subfolder) bool {
			return theirs.Name == folder.Name && (theirs.Listed || input.ContentOf(theirs.Path, input.IsManifest).Digest == digest)
		})
		if !settled {
			changed = append(changed, folder)
		}
	}
	return changed
}

// changedCharts says which of the base's Helm charts name resources, and are not the same after the change.
func (b *Baseline) changedCharts(base, head *input.Input) (reasons []string) {
	all := func(string) bool { return true }
	stays := map[string]bool{}
	for _, chart := range head.Charts {
		stays[input.ContentOf(chart, all).Digest] = true
	}
	for _, chart := range base.Charts {
		if was := input.ContentOf(chart, all); was.NamesResources && !stays[was.Digest] {
			reasons = append(reasons, fmt.Sprintf("the Helm chart %s has changed, and awslab does not render charts; "+
				"write each side to a folder with `helm template`, and plan those", b.Name(chart)))
		}
	}
	return reasons
}
