package retained

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
)

// advise says how to adopt or delete a resource.
func (f *finder) advise(c candidate) Resource {
	var options []string
	entry, known := f.entryOf(c, c.readable)
	before, isDLQ := strings.CutSuffix(c.readable, "-dlq")
	if !known && isDLQ {
		entry, known = f.entryOf(c, before)
		options = append(options, "deadLetter: {}")
	}
	if strings.HasSuffix(c.Name, ".fifo") {
		options = append(options, "fifo: true")
	}
	if c.Region != f.catalog.Region {
		options = append(options, "region: "+c.Region)
	}
	r := c.Resource
	r.Adopt, r.Delete = howToAdopt(entry, c.Engine, options), f.howToDelete(c, !known || entry.Entry != "")
	if !known {
		r.Adopt = fmt.Sprintf("add back the %s entry whose object's name and own name start as %q; "+
			"its tags have its namespace", c.Engine, c.readable)
	}
	switch {
	case c.Kind == "dynamodb/Table":
		r.Adopt += "; no item expires until the entry has a ttl"
	case c.Kind == "kms/Key" && c.topic == "":
		r.Adopt = "no topic uses this key, so no entry adopts it"
	case c.Kind == "kms/Key":
		r.Adopt = "it comes back with its topic: " + r.Adopt
		r.Delete = "first delete topic " + c.topic + ", which takes no message without it; then " + r.Delete
	}
	return r
}

func (f *finder) howToDelete(c candidate, ofWorkload bool) string {
	command := c.record().Retained.Delete
	if command == "" {
		// A bucket must be emptied of its versions, and a database must lose its protection. The provider does both.
		advice := "adopt it with spec.deletionPolicy: Delete, and remove it again"
		if ofWorkload {
			advice += "; that policy is for all entries of a Workload, so then set it back"
		}
		return advice
	}
	if c.Kind == "secretsmanager/Secret" && f.lab() {
		// As the catalog does in a lab, so that the name is free at once.
		command += " --force-delete-without-recovery"
	}
	return "aws " + f.filler(c, shellescape.Quote).Replace(command) + " --region " + c.Region
}

// entryOf tries each way to read a name until one gives its hash. It fails for a name that was cut to fit.
func (f *finder) entryOf(c candidate, readable string) (compose.Entry, bool) {
	var entries []compose.Entry
	for _, kind := range compose.Kinds() {
		if kind.Engine == c.Engine {
			entries = append(entries, compose.Entry{Kind: kind.Name, Name: readable})
		}
	}
	for i, char := range readable {
		if char == '-' {
			entries = append(entries, compose.Entry{Kind: compose.Kinds()[0].Name, Name: readable[:i], Entry: readable[i+1:]})
		}
	}
	for _, e := range entries {
		for _, namespace := range f.namespaces {
			e.Namespace, e.Region = namespace, c.Region
			if f.catalog.NameHash(e) == c.hash {
				return e, true
			}
		}
	}
	return compose.Entry{}, false
}

func howToAdopt(e compose.Entry, engineName string, options []string) string {
	object := e.Kind + " " + e.Namespace + "/" + e.Name
	if e.Entry == "" {
		return "apply " + object + " again, with " + cmp.Or(strings.Join(options, ", "), "its old settings")
	}
	i := slices.Index(engine.Names(), engineName)
	if i >= 0 && len(engine.All()[i].Read) == 0 {
		options = append(options, "access: readwrite")
	}
	return fmt.Sprintf("add `%s: {%s}` to %s, with its old options", e.Entry,
		strings.Join(append([]string{"engine: " + engineName}, options...), ", "), object)
}
