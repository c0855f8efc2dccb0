package awsapi

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:embed provider.txt
var providerText string

// index has the plural of every kind of the provider, by service and kind.
var index = sync.OnceValue(func() map[string]map[string]string {
	all := map[string]map[string]string{}
	for line := range strings.Lines(providerText) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		words := strings.Fields(line)
		if all[words[0]] == nil {
			all[words[0]] = map[string]string{}
		}
		for _, word := range words[1:] {
			kind, plural, irregular := strings.Cut(word, ":")
			if !irregular {
				plural = regularPlural(strings.ToLower(kind))
			}
			all[words[0]][kind] = plural
		}
	}
	return all
})

var (
	endsInIes = regexp.MustCompile(`[^aeiou]y$`)
	endsInEs  = regexp.MustCompile(`(ss|us|as|x|ch|sh)$`)
)

func regularPlural(name string) string {
	switch {
	case endsInIes.MatchString(name):
		return name[:len(name)-1] + "ies"
	case endsInEs.MatchString(name):
		return name + "es"
	}
	return strings.TrimSuffix(name, "s") + "s"
}

// Services lists every service of the provider. Each is a package.
func Services() []string { return slices.Sorted(maps.Keys(index())) }

// IsService reports whether the provider has a service.
func IsService(service string) bool { return index()[service] != nil }

// KindNames lists every kind that the provider has in a service.
func KindNames(service string) []string { return slices.Sorted(maps.Keys(index()[service])) }

// PluralOf returns the resource name of any kind of the provider, or "" if there is no such kind.
func PluralOf(service, kind string) string { return index()[service][kind] }

// HowToServe names the stack's keys that make it serve a kind, or is "" for what is no kind of the provider.
func HowToServe(gk schema.GroupKind) string {
	service, managed := ServiceOf(gk.Group)
	plural := PluralOf(service, gk.Kind)
	if !managed || plural == "" {
		return ""
	}
	name, how := plural+"."+gk.Group, "add "+service+" to awslab:services"
	patterns := Activations(service)
	if !slices.Contains(patterns, name) && !slices.Contains(patterns, "*."+gk.Group) {
		how += ", and " + name + " to awslab:provider.activate"
	}
	return how
}

// Activations names the kinds that a service's package serves, in both API scopes: those in
// Kinds, or all of them for a service that has none there.
func Activations(service string) (patterns []string) {
	for _, kind := range Sorted(KindsOf(service)) {
		patterns = append(patterns, kind.GVR(false).GroupResource().String(), kind.GVR(true).GroupResource().String())
	}
	if patterns == nil {
		return []string{"*." + service + "." + ClusterGroup, "*." + service + "." + NamespacedGroup}
	}
	return patterns
}
