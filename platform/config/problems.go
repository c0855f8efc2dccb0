package config

import (
	"fmt"
	"strings"
)

// Problem is one thing wrong with the configuration.
type Problem struct {
	// File and Line say where, when that is known.
	File string
	Line int
	// Key is the full key, such as awslab:provider.poll.
	Key string
	// Message has the value and a way to write it.
	Message string
}

func (p Problem) String() string {
	where := ""
	if p.File != "" {
		where = p.File + ": "
	}
	if p.File != "" && p.Line > 0 {
		where = fmt.Sprintf("%s:%d: ", p.File, p.Line)
	}
	if p.Key == "" {
		return where + p.Message
	}
	return where + p.Key + ": " + p.Message
}

// Problems is everything wrong with the configuration.
type Problems []Problem

func (ps Problems) Error() string {
	lines := []string{"the stack's configuration is not valid:"}
	for _, p := range ps {
		lines = append(lines, "  "+p.String())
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
	r.problems = append(r.problems, Problem{where.file, where.line, Namespace + ":" + key, fmt.Sprintf(format, args...)})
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
