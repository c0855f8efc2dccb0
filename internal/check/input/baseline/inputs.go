package baseline

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// Read returns the old objects of the paths, and the reasons besides its faults why those may not be all.
func (b *Baseline) Read(options input.Options) (base *input.Input, unknown []string, err error) {
	options.IsUnchanged = nil
	options.Old = &input.Old{Now: b.now, Committed: b.scratch != ""}
	options.Values, unknown = b.oldValues(options.Values)
	base, err = input.Read(b.Paths, options)
	if err == nil {
		b.rename(base.Documents)
	}
	return base, unknown, err
}

// AddUnlisted adds to both inputs the folders that no kustomization lists, if the change is in them.
func (b *Baseline) AddUnlisted(base, head *input.Input) error {
	listed := len(base.Documents)
	if err := readUnlisted(base, head); err != nil {
		return err
	}
	b.rename(base.Documents[min(listed, len(base.Documents)):])
	return nil
}

// Unplanned names what the base has left out unasked, and the change has touched.
func (b *Baseline) Unplanned(base *input.Input) (warnings []string) {
	for _, reason := range []input.Reason{input.Fixture, input.Saved, input.NotFetched} {
		var changed []string
		for _, old := range base.LeftOut.Paths(reason) {
			same := b.HasSame(b.now(old))
			if chart := filepath.Dir(filepath.Dir(old)); reason == input.NotFetched {
				same = input.ContentOf(chart).Digest == input.ContentOf(b.now(chart)).Digest
			}
			if !same {
				changed = append(changed, b.Name(old))
			}
		}
		if len(changed) > 0 {
			warnings = append(warnings, fmt.Sprintf("the change touches what is left out, and so not planned: %d %s, such as %s",
				len(changed), reason, changed[0]))
		}
	}
	return warnings
}

// rename gives old documents the names of files that people know.
func (b *Baseline) rename(documents []input.Document) {
	for i := range documents {
		documents[i].File = b.Name(documents[i].File)
	}
}

// now is the path that an old file has, or would have, after the change.
func (b *Baseline) now(old string) string {
	if b.root != "" {
		return b.current(old)
	}
	if rest, inside := within(b.Dir, old); inside && b.twin != "" {
		return filepath.Join(b.twin, rest)
	}
	return old
}

// was is the path that a file had, or would have had, in the base. It is "" for one that the base cannot have.
func (b *Baseline) was(file string) string {
	rest, inside := b.rest(file)
	if b.root == "" {
		rest, inside = within(absolute(b.twin), absolute(file))
		inside = inside && b.twin != ""
	}
	if !inside {
		return ""
	}
	return filepath.Join(b.Dir, rest)
}

// HasSame reports whether the base has a file with the same content.
func (b *Baseline) HasSame(file string) bool {
	old, oldErr := yamlsafe.ReadFile(b.was(file))
	now, err := yamlsafe.ReadFile(file)
	return oldErr == nil && err == nil && bytes.Equal(old, now)
}

// oldValues returns the base's versions of some files of Helm values. One that the base cannot have, as one outside
// the repository, serves both sides.
func (b *Baseline) oldValues(files []string) (old, unknown []string) {
	for _, file := range files {
		switch was := b.was(file); {
		case was == "":
			old = append(old, file)
		case exists(was):
			old = append(old, was)
		default:
			unknown = append(unknown, fmt.Sprintf("the base has no %s, so its charts cannot be rendered as they were; "+
				"to use that file for both sides, name a copy that is outside the compared folders", file))
		}
	}
	return old, unknown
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
		digest := input.ContentOf(folder.Path).Digest
		settled := slices.ContainsFunc(other.Subfolders, func(theirs input.Subfolder) bool {
			return theirs.Name == folder.Name && (theirs.Listed || input.ContentOf(theirs.Path).Digest == digest)
		})
		if !settled {
			changed = append(changed, folder)
		}
	}
	return changed
}
