package request

import (
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
)

// unknown is the resource that awslab cannot tell.
const unknown = ""

// locator finds resources in a request.
type locator func(*reading) []string

// locate returns at least one resource, so that a request that names none still has to be allowed.
func (in *reading) locate(find locator) []string {
	resources := distinct(find(in))
	if len(resources) == 0 {
		return []string{unknown}
	}
	return resources
}

// distinct keeps the first of each text.
func distinct(texts []string) (all []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			all = append(all, text)
		}
	}
	return all
}

// arnIn is the ARN of a resource in the request's partition.
func (in *reading) arnIn(service, region, account, resource string) string {
	return "arn:" + awsapi.Partition(in.Region) + ":" + service + ":" + region + ":" + account + ":" + resource
}

// arn is the ARN of a resource of the call's service.
func (in *reading) arn(resource string) string {
	if in.Service == "iam" {
		return in.arnIn(in.Service, "", in.account, resource)
	}
	return in.arnIn(in.Service, in.Region, in.account, resource)
}

func isARN(text string) bool { return strings.HasPrefix(text, "arn:") }

// arnOf is the ARN for a name, which may be an ARN already. The kind is what goes before the name: "table/".
func (in *reading) arnOf(kind, name string) string {
	if name == "" || isARN(name) {
		return name
	}
	return in.arn(kind + name)
}

// named finds the resources of a kind that some fields name.
func named(kind string, paths ...string) locator {
	return func(in *reading) (all []string) {
		for _, path := range paths {
			for _, name := range in.fields.texts(path) {
				if name != "" {
					all = append(all, in.arnOf(kind, name))
				}
			}
		}
		return all
	}
}

// arns finds the resources whose ARNs are in some fields.
func arns(paths ...string) locator { return named("", paths...) }

// namedOrAll is for a read that lists every resource of a kind unless it is given a name.
func namedOrAll(kind, path string) locator { return firstOf(named(kind, path), fixed(kind+"*")) }

// fixed is for a call that names nothing, but that AWS checks against an ARN all the same.
func fixed(resource string) locator {
	return func(in *reading) []string { return []string{in.arn(resource)} }
}

// noResource is for an action that names none.
func noResource(*reading) []string { return []string{"*"} }

// firstOf takes the first locator that finds anything.
func firstOf(locators ...locator) locator {
	return func(in *reading) []string {
		for _, find := range locators {
			if resources := find(in); len(resources) > 0 {
				return resources
			}
		}
		return nil
	}
}

// together finds an operation's main resource, and those of the others that the request names.
func together(main locator, others ...locator) locator {
	return func(in *reading) []string {
		all := in.locate(main)
		for _, find := range others {
			all = append(all, find(in)...)
		}
		return all
	}
}

// one makes a locator of a function that finds a single resource.
func one(find func(*reading) string) locator {
	return func(in *reading) []string { return []string{find(in)} }
}
