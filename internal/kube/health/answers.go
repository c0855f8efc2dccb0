package health

import (
	"regexp"
	"slices"
	"strings"
)

// A failed item's cause quotes AWS, the provider or Crossplane. They give no codes, so this file reads their words.

var (
	transientAnswer = regexp.MustCompile(`connection (refused|reset)|i/o timeout|deadline exceeded|context canceled|` +
		`code = (Unavailable|DeadlineExceeded)|Throttling|StatusCode: 50[234]|the object has been modified|Informer to sync|` +
		// A new object's second reconcile may not have seen what the first has written.
		`providerconfigusages\S* \S+ already exists`)
	finalAnswer = regexp.MustCompile(`InvalidBucketName|requires replacing`)
	// deniedAnswer has each service's code for a denial. An answer to HEAD has only its status.
	deniedAnswer = regexp.MustCompile(`\b(AccessDenied(Exception|Fault)?|UnauthorizedOperation|UnauthorizedException|` +
		`AuthorizationError(Exception)?|NotAuthorized(Exception)?|ForbiddenException)\b|api error Forbidden|` +
		`is not authorized to perform`)
	// busyCache is a read that has waited in vain for a cache to be available. It does not name the cache's state.
	busyCache = regexp.MustCompile(`^observe failed: .*waiting for ElastiCache Replication Group \(\S+\) create: ` +
		`context deadline exceeded`)
)

// absentAnswer is what the provider says of a resource that it may not create, and does not find.
const absentAnswer = "external resource does not exist"

// Transient reports whether the fault is one of the way to AWS or to a function, and no answer to the request.
func (i Item) Transient() bool { return transientAnswer.MatchString(i.Cause) }

// NeedsEdit reports whether no other object can heal the fault, so that none need be waited for.
func (i Item) NeedsEdit() bool {
	return i.State == Failed && (i.Code.Rule().NeedsEdit || finalAnswer.MatchString(i.Cause))
}

// CreateFailed reports whether a create has failed, be it that of the object or of one of its parts.
func (i Item) CreateFailed() bool { return strings.Contains(i.Cause, "create failed") }

// NotInAWS reports whether an object that only observes has found no resource.
func (i Item) NotInAWS() bool { return strings.Contains(i.Cause, absentAnswer) }

func refusedByRegistry(message string) bool {
	return containsAny(message, "not found", "manifest_unknown", "manifest unknown", "name_unknown", "denied",
		"unauthorized")
}

// containsAny looks for phrases that are given in lower case, whatever the case of the text.
func containsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
