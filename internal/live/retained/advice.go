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
	r := c.Resource
	r.Adopt, r.Delete = f.howToAdopt(c), f.howToDelete(c)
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

func (f *finder) howToAdopt(c candidate) string {
	var options []string
	entry, known := f.entryOf(c, c.readable)
	before, isDLQ := strings.CutSuffix(c.readable, "-dlq")
	if !known && isDLQ {
		entry, known = f.entryOf(c, before)
		options = append(options, "deadLetter: {}")
	}
	if c.Engine == "sqs" && strings.HasSuffix(c.Name, ".fifo") {
		options = append(options, "fifo: true")
	}
	if c.Region != f.catalog.Region {
		options = append(options, "region: "+c.Region)
	}
	// Whatever its name, an entry can take it as existing, if the stack lists that.
	orExisting := ""
	if c.isMain && !isDLQ {
		orExisting = "; or give a Workload's entry `existing: " + c.Name + "`, and list that as its team's adoptable"
	}
	switch {
	case !c.hasOwnName():
		return howToAdoptExisting(c, cmp.Or(c.topic, c.Name), options)
	case !known:
		return fmt.Sprintf("add back the %s entry whose object's name and own name, or whose existing, start as %q; "+
			"its tags have its namespace%s", c.Engine, c.readable, orExisting)
	case entry.Kind == c.Engine:
		return howToAdoptExisting(c, entry.Name, options)
	case entry.Entry == "":
		return howToAdopt(entry, c.Engine, options) + orExisting
	}
	return howToAdopt(entry, c.Engine, options)
}

func (f *finder) howToDelete(c candidate) string {
	command := c.record().Retained.Delete
	if command == "" {
		// A bucket must be emptied of its versions, and a database must lose its protection. The provider does both.
		return "adopt it with deletionPolicy: Delete, and remove it again once that is in force"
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
	// What the catalog makes beside an existing resource, such as a subnet group, is named after that alone.
	beside := compose.Entry{Region: c.Region, Kind: c.Engine, Namespace: readable, Name: readable}
	return beside, f.catalog.NameHash(beside) == c.hash
}

func howToAdopt(e compose.Entry, engineName string, options []string) string {
	object := e.Kind + " " + e.Namespace + "/" + e.Name
	if e.Entry == "" {
		return "apply " + object + " again, with " + cmp.Or(strings.Join(options, ", "), "its old settings")
	}
	return fmt.Sprintf("add `%s: %s` to %s, with its old options; under another name or in another Workload, "+
		"it also needs `movedFrom: {namespace: %s, workload: %s, resource: %[1]s}`",
		e.Entry, fieldsOf(engineName, options), object, e.Namespace, e.Name)
}

func howToAdoptExisting(c candidate, name string, options []string) string {
	fields := fieldsOf(c.Engine, append([]string{"existing: " + name}, options...))
	where := "a Workload"
	if c.namespace != "" {
		where += " in namespace " + c.namespace
	}
	return fmt.Sprintf("add an entry `%s` to %s, with its old options", fields, where)
}

// fieldsOf writes an entry.
func fieldsOf(engineName string, options []string) string {
	i := slices.Index(engine.Names(), engineName)
	if i >= 0 && len(engine.All()[i].Read) == 0 {
		options = append(options, "access: readwrite")
	}
	return "{" + strings.Join(append([]string{"engine: " + engineName}, options...), ", ") + "}"
}
