package input

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

// sift leaves out what a repository holds besides manifests. It spares the files that the user has named, and
// those that a kustomization or a chart uses.
func (in *Input) sift() {
	fixtures := fixturesOf(in.Documents)
	fresh := in.Documents[in.done:]
	saved := map[string]bool{}
	for _, d := range fresh {
		saved[d.File] = saved[d.File] || isOwned(d)
	}
	kept := slices.DeleteFunc(fresh, func(d Document) bool {
		switch {
		case d.Set != "" || !in.found[d.File] || in.options.KeepSaved:
			return false
		case fixtures.has(d):
			in.LeftOut.add(Fixture, d.File)
		case isOwned(d) || (d.Object["status"] != nil && (saved[d.File] || hasOnlyStatus(d))):
			in.LeftOut.add(Saved, d.File)
		default:
			return false
		}
		return true
	})
	in.Documents = in.Documents[:in.done+len(kept)]
	in.siftFaults(fixtures)
}

// isOwned is true for an object that a controller has made, as in the output of a render or of a cluster.
func isOwned(d Document) bool {
	if metav1.GetControllerOf(d.Unstructured) != nil {
		return true
	}
	_, isPart := d.GetAnnotations()[compose.PartAnnotation]
	return isPart && (d.Object["status"] != nil || d.GetName() == "" || d.GetLabels()["crossplane.io/composite"] != "")
}

// hasOnlyStatus is true for a composite as `crossplane render` prints it.
func hasOnlyStatus(d Document) bool {
	for name := range d.Object {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name) {
			return false
		}
	}
	return true
}

// siftFaults drops the faults of files that show no sign of being ours.
func (in *Input) siftFaults(fixtures fixtures) {
	sign := signOfOurs(in.Documents)
	shows := map[string]bool{}
	showsSign := func(file string) bool {
		if _, known := shows[file]; !known {
			text, err := textOf(file)
			shows[file] = err != nil || len(text) == yamlsafe.MaxBytes || sign.Match(text)
		}
		return shows[file]
	}
	in.Faults = slices.DeleteFunc(in.Faults, func(fault finding.Finding) bool {
		files, isFolder := in.foreign[fault]
		switch {
		case !in.found[fault.File] && !isFolder, in.wide[fault] && !isFolder:
			return false
		case fixtures.assertions[resolve(fault.File)]:
			in.LeftOut.add(Fixture, fault.File)
		case showsSign(fault.File) || slices.ContainsFunc(files, showsSign):
			return false
		default:
			in.LeftOut.add(Unreadable, fault.File)
		}
		return true
	})
}

// failUnlessForeign records why the kustomization or chart of a file cannot be built. If a walk came upon it, the
// fault goes again if all the files behind it are there, and none shows a sign of being ours.
func (in *Input) failUnlessForeign(file string, fault finding.Finding) {
	in.failWidely(fault)
	in.builds[fault] = file
	if files, complete := filesBehind(file); in.found[file] && complete {
		in.foreign[fault] = slices.DeleteFunc(files, func(path string) bool { return !IsManifest(path) && filepath.Ext(path) != ".tpl" })
	}
}

// signOfOurs matches an apiVersion of Crossplane, its providers, the catalog or an XRD among some documents.
func signOfOurs(documents []Document) *regexp.Regexp {
	groups := []string{ourGroups.String(), `crossplane\.io`}
	for _, d := range documents {
		group, _, _ := unstructured.NestedString(d.Object, "spec", "group")
		if d.Is(XRDKind) && group != "" {
			groups = append(groups, regexp.QuoteMeta(strings.ToValidUTF8(group, "")))
		}
	}
	return regexp.MustCompile(`forProvider|(?i:apiVersion)\W*[\w.-]*(` + strings.Join(groups, "|") + `)`)
}

// objectWords matches what any text has that holds an object.
var objectWords = regexp.MustCompile(`[aA][pP][iI][vV]ersion|[kK]ind["']? *:|forProvider`)

// mayHoldObjects is false for a file such as package-lock.json, which then need not be parsed.
func mayHoldObjects(file string) bool {
	text, err := textOf(file)
	return err != nil || bytes.Contains(text, []byte("apiVersion")) || objectWords.Match(text)
}

// textOf returns as much of a file as may be read, to look for words in. Without its zeros, UTF-16 reads as ASCII.
func textOf(file string) ([]byte, error) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrInvalid
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, yamlsafe.MaxBytes))
	return bytes.ReplaceAll(data, []byte{0}, nil), err
}
