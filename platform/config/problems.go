package config

import (
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/finding"
)

// Problem is one thing wrong with the configuration. Its Path is the full key, such as awslab:provider.poll.
type Problem = finding.Finding

// Problems is everything wrong with the configuration.
type Problems []Problem

func (ps Problems) Error() string {
	lines := []string{"the stack's configuration is not valid:"}
	for _, p := range ps {
		lines = append(lines, "  "+p.Error())
	}
	return strings.Join(lines, "\n")
}

type position struct {
	file string
	line int
}

// report collects problems and remembers where each key was set.
type report struct {
	problems Problems
	set      map[string]position
	failed   map[string]bool
	// file is the stack file, where a missing key belongs.
	file string
	// anyEmulator accepts a service that the emulator lacks.
	anyEmulator bool
	// lab is true for a stack that takes its secrets from the environment.
	lab bool
	// noBoundary ignores aws.permissionsBoundaryArn.
	noBoundary bool
}

// add records the first problem of a key; later ones would only follow from it.
func (r *report) add(key, format string, args ...any) {
	if r.noBoundary && key == "aws.permissionsBoundaryArn" {
		return
	}
	where, found := position{file: r.file}, false
	for k := key; k != ""; k = parentKey(k) {
		if r.failed[k] {
			return
		}
		if p, ok := r.set[k]; ok && !found {
			where, found = p, true
		}
	}
	r.failed[key] = true
	r.problems = append(r.problems, Problem{
		File: where.file, Line: where.line, Path: Namespace + ":" + key, Message: fmt.Sprintf(format, args...),
	})
}

func (r *report) isSet(key string) bool {
	_, ok := r.set[key]
	return ok
}

func parentKey(key string) string {
	return key[:max(0, strings.LastIndexAny(key, ".["))]
}

func childKey(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func indexKey(parent string, i int) string { return fmt.Sprintf("%s[%d]", parent, i) }
