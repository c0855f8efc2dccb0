package labtest

import (
	"log"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/live/workload"
	"k8s-lab.local/awslab/internal/ui"
)

// Env returns the variables that `awslab run` would give a program. Its endpoint, which denies what the Workload's
// role may not do, and the ports of its databases and caches are open until the test ends.
func (l *Lab) Env(t testing.TB, namespace, name string) map[string]string {
	t.Helper()
	if !l.Lab {
		t.Fatal("Env is only for a lab, and this stack uses real AWS")
	}
	session, err := workload.Open(t.Context(), workload.Options{
		Namespace: namespace, Name: name, Client: l.client, Stack: l.Outputs, Engines: engine.All(),
		// A connection may fail just after the test has ended, when t can no longer log.
		Warn: func(message string) { log.Print(ui.Text(message)) },
	})
	if err != nil {
		t.Fatal(ui.Text(err.Error()))
	}
	t.Cleanup(session.Close)
	return session.Variables
}

// AWSAs is like the field AWS, but calls as a Workload's role, and not as the lab's administrator.
func (l *Lab) AWSAs(t testing.TB, namespace, name string) aws.Config {
	t.Helper()
	env := l.Env(t, namespace, name)
	return labaws.ConfigAs(env["AWS_ACCESS_KEY_ID"], env["AWS_ENDPOINT_URL"], l.Region)
}
