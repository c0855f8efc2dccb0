package health

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"k8s-lab.local/awslab/internal/kube"
)

// Noise around the cause in Argo CD's messages.
var argoNoise = regexp.MustCompile(`rpc error: code = \w+ desc = |Failed to load target state: |` +
	`failed to generate manifest for source \d+ of \d+: |Manifest generation error \(cached\): |` +
	`<path to cached source>/?`)

func application(a *Application) Item {
	item := applicationState(a)
	sync, health := cmp.Or(a.Status.Sync.Status, "Unknown"), cmp.Or(a.Status.Health.Status, "Unknown")
	item.Name = "application/" + a.Name
	item.Detail = strings.TrimSpace(fmt.Sprintf("%s, %s %.7s", sync, health, a.Status.Sync.Revision))
	return item
}

func applicationState(a *Application) Item {
	mark, paused := a.Annotations[kube.PausedByReset]
	if mark == kube.Unfinished {
		return failed("", CodeSyncPaused, "a reset or down that has not ended has paused it",
			"unless that still runs, run it again, or resume the sync with `awslab up`")
	}
	if paused {
		return Item{State: Healthy, Cause: "paused by a reset until the next `awslab up`"}
	}
	fix := "correct it in " + a.Spec.Source.Path + " and commit; what was running is untouched"
	for _, c := range a.Status.Conditions {
		message := argoNoise.ReplaceAllString(c.Message, "")
		switch c.Type {
		case "SharedResourceWarning", "RepeatedResourceWarning":
			return failed("", CodeSyncConflict, message, "keep the object in one file of one Application, and commit")
		case "ComparisonError", "InvalidSpecError":
			return failed("", CodeSourceBroken, message, fix)
		}
	}
	operation := a.Status.OperationState
	ended := operation.Phase == "Failed" || operation.Phase == "Error"
	if a.Status.Sync.Status != "Synced" && (ended || strings.Contains(operation.Message, "Retrying attempt")) {
		if containsAny(operation.Message, "conflict", "is part of applications", "shared resource") {
			return failed("", CodeSyncConflict, operation.Message,
				"something else manages this object too; keep it in one place, and commit")
		}
		return failed("", CodeSyncRefused, operation.Message, fix)
	}
	for _, r := range a.Status.Resources {
		if r.RequiresPruning && operation.Phase != "Running" {
			return failed("", CodeNotPruned, r.Kind+" "+r.Name+" is no longer in Git and has not been pruned",
				"delete it with kubectl, put it back, or set awslab:gitops.prune")
		}
	}
	switch {
	case a.Status.Health.Status == "Degraded":
		return failed("", CodeDegraded, "one of its resources has failed",
			"kubectl describe application.argoproj.io -n "+a.Namespace+" "+a.Name)
	case a.Status.Sync.Status == "Synced" && a.Status.Health.Status == "Healthy":
		return Item{State: Healthy}
	}
	return Waiting("", "%s", cmp.Or(operation.Message, "not synced yet"))
}
