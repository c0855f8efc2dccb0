package labtest

import (
	"log"
	"testing"

	"k8s-lab.local/awslab/internal/lab/hostenv"
	"k8s-lab.local/awslab/internal/ui"
)

// Env returns the variables that `awslab run` would give a program. The ports of the Workload's
// databases and caches are open until the test ends.
func (l *Lab) Env(t testing.TB, namespace, workload string) map[string]string {
	t.Helper()
	if !l.Lab {
		t.Fatal("Env is only for a lab, and this stack uses real AWS")
	}
	env, err := hostenv.Open(t.Context(), l.client, hostenv.Workload{
		Namespace: namespace, Name: workload, Endpoint: l.Endpoints.External,
		// A connection may fail just after the test has ended, when t can no longer log.
		Warn: func(message string) { log.Print(ui.Text(message)) },
	})
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	t.Cleanup(env.Close)
	return env.Variables
}
